# shellcheck shell=bash
# Run numbered stages, and skip those whose inputs have not changed.
# The caller sets exp, stage and stop_stage.
: "${exp?}" "${stage?}" "${stop_stage?}"
# Tells apart the runs of a stage that is run for each member of an ensemble.
member=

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

# run_stage NUMBER TITLE RESULT... --from INPUT... -- COMMAND...
run_stage() {
  local number=$1 title=$2 results=() inputs=()
  shift 2
  while [[ $1 != --from ]]; do results+=("$1") && shift; done
  shift
  while [[ $1 != -- ]]; do inputs+=("$1") && shift; done
  shift
  ((stage <= number && number <= stop_stage)) || return 0

  local input stamp=$exp/done/stage$number$member record=$exp/log/stage$number$member.log signature
  for input in "${inputs[@]}"; do
    [[ -e $input ]] || fail "stage $number needs $input; check the path, or run the earlier stages"
  done
  signature="$* $(checksum "${inputs[@]}")"
  if [[ -f $stamp && $(<"$stamp") == "$signature $(checksum "${results[@]}")" ]]; then
    log "Stage $number ($title): up to date"
    return 0
  fi
  log "Stage $number ($title)"
  mkdir -p "$exp/done" "$exp/log"
  rm -f "$stamp"
  "$@" 2>&1 | tee "$record" ||
    fail "stage $number ($title) failed: $(cause "$record"); its log is $record"
  echo "$signature $(checksum "${results[@]}")" >"$stamp"
}

# A command's own complaint, or else its last words.
cause() {
  local lines
  lines=$(tr '\r' '\n' <"$1" | grep .) || lines="it was stopped"
  { grep -E '^(asrfix [a-z-]+|[a-z0-9_]+\.py): ' <<<"$lines" || echo "$lines"; } | tail -n 1
}

# Two runs in one folder would discard each other's unfinished files. Children inherit the lock,
# so it also covers any that outlive a killed run.
lock_exp() {
  mkdir -p "$exp/done"
  command -v flock >/dev/null || return 0
  exec 9>"$exp/done/lock"
  flock --wait 5 9 || fail "$exp: another run is working here; stop it, or give another --exp"
}
