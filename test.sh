#!/usr/bin/env bash
# Set up an environment and run the tests: ./test.sh [--quick] [pytest's arguments]
# --quick leaves out ESPnet and the tests marked slow.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=local/environment.sh
source "$root/local/environment.sh"
if [[ ${1:-} == --quick ]]; then
  set -- -m "not slow" "${@:2}"
  use_environment "$root" train,dev
else
  use_test_environment "$root"
fi
cd "$root"
# A file's tests share its fixtures, so they stay in one process.
exec python -m pytest --numprocesses=auto --dist=loadfile --no-loadscope-reorder "$@"
