# shellcheck shell=bash
# Run numbered stages, and skip those whose inputs have not changed.
# The caller sets exp, stage and stop_stage.
: "${exp?}" "${stage?}" "${stop_stage?}"

log() { echo "$(date '+%F %T') $*" >&2; }

fail() {
  echo "run.sh: $*" >&2
  exit 1
}

# A checksum of the contents of files. A folder stands for the files directly in it.
checksum() {
  local path
  for path in "$@"; do
    if [[ -d $path ]]; then
      find -L "$path" -maxdepth 1 -type f -exec cksum {} + | sort
    elif [[ -f $path ]]; then
      cksum "$path"
    fi
  done | cksum
}

# run_stage NUMBER TITLE RESULT INPUT... -- COMMAND...
run_stage() {
  local number=$1 title=$2 result=$3 inputs=()
  shift 3
  while [[ $1 != -- ]]; do inputs+=("$1") && shift; done
  shift
  ((stage <= number && number <= stop_stage)) || return 0

  local input stamp=$exp/done/stage$number record=$exp/log/stage$number.log signature
  for input in "${inputs[@]}"; do
    [[ -e $input ]] || fail "stage $number needs $input; check the path, or run the earlier stages"
  done
  signature="$* $(checksum "${inputs[@]}")"
  if [[ -f $stamp && $(<"$stamp") == "$signature $(checksum "$result")" ]]; then
    log "Stage $number ($title): up to date"
    return 0
  fi
  log "Stage $number ($title)"
  mkdir -p "$exp/done" "$exp/log"
  rm -f "$stamp"
  "$@" 2>&1 | tee "$record" || fail "stage $number ($title) failed; its log is $record"
  echo "$signature $(checksum "$result")" >"$stamp"
}
