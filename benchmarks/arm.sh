#!/usr/bin/env bash
# Run Python for 64-bit Arm under qemu, with the kernels compiled for an Apple M1. Needs Debian 12 on x86-64.
# Usage: benchmarks/arm.sh FOLDER [ARGUMENTS OF PYTHON...]
# Everything is unpacked into FOLDER and kept for the next run; nothing is installed on the system.
# With no arguments it compares seeded results with those of `python3`, which must have planted's dependencies, and then
# tests the vector kernels. That takes about a quarter of an hour, most of it compiling.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
cd "$checkout"

# unpack ARCHITECTURE PACKAGE...: Debian's packages and what they depend on, into FOLDER/ARCHITECTURE.
unpack() {
    local architecture=$1 state=$folder/apt-$1
    shift
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    : >"$state/status"
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o Dir::Etc::SourceList=/etc/apt/sources.list.d/debian.sources -o Dir::Etc::SourceParts=-)
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends "$@"
    for package in "$state"/archives/*.deb; do
        dpkg -x "$package" "$folder/$architecture"
    done
}

if [ ! -x "$folder/python" ]; then
    unpack amd64 qemu-user-static
    unpack arm64 python3.11 libstdc++6
    python3 -m pip install --quiet --no-compile --target "$folder/packages" --python-version 3.11 --only-binary :all: \
        --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 ".[test]"
    # An M1 has no SVE. `-0` makes this script `sys.executable`, so that child processes are emulated too.
    cat >"$folder/python" <<END
#!/bin/sh
export PYTHONHOME="$folder/arm64/usr" PYTHONPATH="$checkout/src:$folder/packages" PYTHONPYCACHEPREFIX="$folder/bytecode"
export NUMBA_CPU_NAME=apple-m1 NUMBA_CPU_FEATURES= NUMBA_CACHE_DIR="$folder/kernels"
exec "$folder/amd64/usr/bin/qemu-aarch64-static" -cpu max,sve=off,sme=off,pauth=off -L "$folder/arm64" -0 "\$0" \\
    "$folder/arm64/usr/bin/python3.11" "\$@"
END
    chmod +x "$folder/python"
fi

if [ $# -gt 0 ]; then
    exec "$folder/python" "$@"
fi

"$folder/python" benchmarks/portability.py --digests | tee "$folder/digests.txt"
PYTHONPATH=src python3 benchmarks/portability.py --digests | diff - "$folder/digests.txt"
echo "The seeded results are the same on both processors."
"$folder/python" -m pytest -p no:cacheprovider \
    tests/graph/test_packed.py \
    tests/counts/test_{products,signed}.py \
    tests/search/test_{sets,heavy_sets}.py \
    tests/checker/test_{searches,conflicts,semidefinite}.py \
    tests/search/test_colorers.py::test_{dsatur_is_networkx_s,tabu_search_reports_the_conflicts_of_what_it_returns} \
    tests/recovery/test_belief.py::test_a_sweep_matches_the_equations_written_out \
    tests/models/test_samplers.py::test_seeds_give_the_dense_graphs_of_release_0_1_0
