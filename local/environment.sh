# shellcheck shell=bash
# Source this, then call `use_environment ROOT EXTRAS`.

# Put a Python with asrfix and its extras first on PATH. That is $ASRFIX_VENV, taken as it is,
# or else ROOT/.venv, which is made on first use and updated when the requirements change.
use_environment() {
  local root=$1 extras=$2
  local venv=${ASRFIX_VENV:-$root/.venv}
  if [[ -z ${ASRFIX_VENV:-} ]]; then
    local stamp=$venv/installed-$extras wanted
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
      echo "Installing asrfix[$extras] into $venv" >&2
      "${PYTHON:-python3}" -m venv "$venv"
      "$venv/bin/python" -m pip install --quiet --editable "${root}[$extras]"
      echo "$wanted" >"$stamp"
    fi
  elif [[ ! -x $venv/bin/python ]]; then
    echo "ASRFIX_VENV: $venv has no bin/python; name an environment, or unset it" >&2
    return 1
  fi
  export PATH=$venv/bin:$PATH
}
