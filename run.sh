#!/usr/bin/env bash
# Run a recipe: ./run.sh [--recipe NAME] [--stage N] [--stop-stage M] [recipe options]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
recipe=synthetic
options=()
while (($#)); do
  case $1 in
    --recipe) recipe=${2:-} && shift ;;
    --recipe=*) recipe=${1#*=} ;;
    --*=*) options+=("${1%%=*}" "${1#*=}") ;;
    *) options+=("$1") ;;
  esac
  shift || true
done

if [[ ! $recipe =~ ^[a-z0-9_]+$ || ! -f $root/recipes/$recipe/run.sh ]]; then
  known=$(cd "$root/recipes" && echo */ | tr -d /)
  echo "run.sh: unknown recipe '$recipe'; choose from: $known" >&2
  exit 2
fi
exec bash "$root/recipes/$recipe/run.sh" ${options[@]+"${options[@]}"}
