#!/usr/bin/env bash
# Install the committed tree outside the checkout in each supported way, and run the demo.
# Usage: benchmarks/installs.sh PYTHON... (the first is also tried with every dependency at its floor)
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

try() {
    local name=$1 python=$2
    shift 2
    rm -rf venv
    "$python" -m venv venv
    venv/bin/pip install --quiet "$@"
    venv/bin/planted demo | grep -q "checked: optimal"
    echo "$("$python" --version), $name: the demo ends with a proved optimum"
}

git clone --quiet "$checkout" clone
"$1" -m pip wheel --quiet --no-deps --wheel-dir dist ./clone
for python in "$@"; do
    try "wheel" "$python" dist/planted-*.whl
    try "git URL" "$python" "git+file://$checkout"
done
"$1" -c 'import tomllib; print(*tomllib.load(open("clone/pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
    sed 's/>=/==/' >floors.txt
try "dependency floors" "$1" dist/planted-*.whl -r floors.txt
