# shellcheck shell=bash
# Source this, then call `use_environment ROOT EXTRAS`.

# The only Python that both asrfix and ESPnet's pins accept.
espnet_version=3.11

suits_espnet() {
  [[ $("$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) == "$espnet_version" ]]
}

# espnet_python ROOT: print a Python for ESPnet, or fail. One that $PYTHON names is the only choice.
espnet_python() {
  local python choices=("${PYTHON:-}")
  if [[ -z ${PYTHON:-} ]]; then
    choices=(python3 "python$espnet_version" "$1/.venv/bin/python"
      "${PYENV_ROOT:-${HOME:-}/.pyenv}/versions/$espnet_version".*/bin/python
      "$(uv python find "$espnet_version" 2>/dev/null || true)")
  fi
  for python in "${choices[@]}"; do
    if suits_espnet "$python"; then
      echo "$python"
      return
    fi
  done
  return 1
}

# Put a Python with asrfix and its extras first on PATH. That is $ASRFIX_VENV, taken as it is,
# or else ROOT/.venv, which is made on first use and updated when the requirements change.
use_environment() {
  local root=$1 extras=$2 python=${PYTHON:-python3}
  local venv=${ASRFIX_VENV:-$root/.venv}
  if [[ -z ${ASRFIX_VENV:-} ]]; then
    if [[ $extras == *espnet* ]]; then
      if ! python=$(espnet_python "$root"); then
        echo "ESPnet needs Python $espnet_version; install it (\`uv python install $espnet_version\`," \
          "pyenv or conda), and set PYTHON to its path" >&2
        return 1
      fi
      if [[ -x $venv/bin/python ]] && ! suits_espnet "$venv/bin/python"; then
        venv=$venv-$espnet_version
      fi
    fi
    local stamp=$venv/installed-$extras wanted
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
      echo "Installing asrfix[$extras] into $venv" >&2
      [[ -x $venv/bin/python && -x $venv/bin/pip ]] || "$python" -m venv "$venv"
      "$venv/bin/python" -m pip install --quiet --editable "${root}[$extras]"
      echo "$wanted" >"$stamp"
    fi
  elif [[ ! -x $venv/bin/python ]]; then
    echo "ASRFIX_VENV: $venv has no bin/python; name an environment, or unset it" >&2
    return 1
  fi
  export PATH=$venv/bin:$PATH
}

# use_test_environment ROOT: with ESPnet if there is a Python for it.
use_test_environment() {
  if [[ -n ${ASRFIX_VENV:-} ]] || espnet_python "$1" >/dev/null; then
    use_environment "$1" espnet,dev
  else
    echo "No Python $espnet_version was found, so ESPnet's tests are skipped" >&2
    use_environment "$1" train,dev
  fi
}
