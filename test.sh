#!/usr/bin/env bash
# Set up the environments and run the tests: ./test.sh [--quick | --espnet] [pytest's arguments]
# --quick leaves out the tests marked slow, and --espnet runs only those that need ESPnet.
# ESPnet has its own environment, so with other arguments its tests are skipped.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=local/environment.sh
source "$root/local/environment.sh"
cd "$root"
espnet_tests=(tests/test_espnet.py tests/test_data_folders.py) espnet_run='' status=0

if [[ ${1:-} == --espnet ]]; then
  use_environment "$root" espnet,dev
  exec python -m pytest "${espnet_tests[@]}" "${@:2}"
elif [[ ${1:-} == --quick ]]; then
  set -- -m "not slow" "${@:2}"
elif (($# == 0)) && [[ -z ${ASRFIX_VENV:-} ]]; then
  if find_python "${espnet_versions[@]}" >/dev/null; then
    # They take long, so they run beside the others, and report after them.
    report=$(mktemp)
    trap 'kill "$espnet_run" 2>/dev/null || true; rm "$report"' EXIT
    OMP_NUM_THREADS=1 bash ./test.sh --espnet >"$report" 2>&1 &
    espnet_run=$!
    set -- "${espnet_tests[@]/#/--ignore=}"
  else
    echo "No Python for ESPnet (${espnet_versions[*]}) was found, so its tests are skipped" >&2
  fi
fi

use_environment "$root" train,dev
# A file's tests share its fixtures, so they stay in one process.
python -m pytest --numprocesses=auto --dist=loadfile --no-loadscope-reorder "$@" || status=$?
if [[ $espnet_run ]]; then
  wait "$espnet_run" || status=$?
  cat "$report"
fi
exit "$status"
