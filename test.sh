#!/usr/bin/env bash
# Set up an environment and run the tests. Arguments go to pytest.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=local/environment.sh
source "$root/local/environment.sh"
use_environment "$root" espnet,dev
cd "$root"
exec python -m pytest "$@"
