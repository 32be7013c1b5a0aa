#!/usr/bin/env bash
# Install the committed tree outside the checkout, from a wheel and from a git URL, and run the demo.
# Usage: benchmarks/installs.sh PYTHON...
# The first Python also gets every dependency at its floor, and there runs a cross-section of the tests.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH NUMBA_CACHE_DIR

# try NAME PYTHON ARGUMENTS OF PIP...: leaves the installation in ./venv.
try() {
    local name=$1 python=$2
    shift 2
    rm -rf venv
    "$python" -m venv venv
    venv/bin/pip install --quiet "$@"
    SECONDS=0
    venv/bin/planted demo --json >demo.json
    grep -q '"optimal": true' demo.json
    echo "$("$python" --version), $name: the first demo ends with a proved optimum in $SECONDS s"
}

git clone --quiet "$checkout" clone
"$1" -m pip wheel --quiet --no-deps --wheel-dir dist ./clone

"$1" - >floors.txt <<'END'
import tomllib
project = tomllib.load(open("clone/pyproject.toml", "rb"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["test"]:
    print(requirement.replace(">=", "=="))
END
try "dependency floors" "$1" dist/planted-*.whl -r floors.txt
# Tests that lean on the dependencies. They import the installed package, not the clone's.
(cd clone && ../venv/bin/python -m pytest -o pythonpath=tests \
    tests/runtime \
    tests/refutation/test_{sat,theta}.py \
    tests/experiments/test_{store,processes,plots}.py \
    tests/lowdegree/test_{advantage,mmse,quietest}.py \
    tests/formats/test_{cases,edge_lists,round_trips}.py \
    tests/recovery/test_belief.py \
    tests/cli/test_{solve,lowdegree}.py)

for python in "$@"; do
    try "wheel" "$python" dist/planted-*.whl
    try "git URL" "$python" "git+file://$checkout"
done
