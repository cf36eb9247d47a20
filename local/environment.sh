# shellcheck shell=bash
# Source this, then call `use_environment ROOT EXTRAS`.

# ESPnet takes no newer Python, so it gets an environment of its own.
espnet_versions=(3.13 3.12)

version_of() { "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null; }

# find_python VERSION...: print a Python of one of these versions, or fail.
find_python() {
  local version python
  for version in "$@"; do
    for python in ${PYTHON:+"$PYTHON"} python3 "python$version" \
      "${PYENV_ROOT:-${HOME:-}/.pyenv}/versions/$version".*/bin/python \
      "$(uv python find "$version" 2>/dev/null || true)"; do
      if [[ $(version_of "$python") == "$version" ]]; then
        echo "$python"
        return
      fi
    done
  done
  return 1
}

# Put a Python with asrfix and its extras first on PATH. That is $ASRFIX_VENV, taken as it is,
# or else one under ROOT, which is made on first use and updated when the requirements change.
use_environment() {
  local root=$1 extras=$2 python
  local venv=${ASRFIX_VENV:-$root/.venv}
  if [[ -z ${ASRFIX_VENV:-} ]]; then
    if [[ $extras == *espnet* ]]; then
      venv=$venv-espnet
      if ! python=$(find_python "${espnet_versions[@]}"); then
        echo "ESPnet needs Python ${espnet_versions[0]} or ${espnet_versions[1]}; install one" \
          "(\`uv python install ${espnet_versions[0]}\`, pyenv or conda), and set PYTHON to its path" >&2
        return 1
      fi
    else
      python=${PYTHON:-$(find_python "$(<"$root/.python-version")" || echo python3)}
    fi
    local stamp=$venv/installed-$extras wanted
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
      echo "Installing asrfix[$extras] into $venv" >&2
      [[ -x $venv/bin/pip && $(version_of "$venv/bin/python") == "$(version_of "$python")" ]] ||
        "$python" -m venv --clear "$venv"
      "$venv/bin/python" -m pip install --quiet --editable "${root}[$extras]"
      echo "$wanted" >"$stamp"
    fi
  elif [[ ! -x $venv/bin/python ]]; then
    echo "ASRFIX_VENV: $venv has no bin/python; name an environment, or unset it" >&2
    return 1
  fi
  export PATH=$venv/bin:$PATH
}
