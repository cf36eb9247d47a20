# shellcheck shell=bash
# Run numbered stages, and skip those whose inputs have not changed.
# The caller sets exp, stage and stop_stage.
: "${exp?}" "${stage?}" "${stop_stage?}"
# The stages that the recipe has, with the options given.
stages="4 5 6 7 8"
# Tells apart the runs of a stage: for each member of an ensemble, and for each tag.
variant=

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

# runs NUMBER...: whether any of these stages is to run.
runs() {
  local number
  for number in "$@"; do
    ((stage <= number && number <= stop_stage)) && [[ " $stages " == *" $number "* ]] && return 0
  done
  return 1
}

drop_stages() { stages=$(tr -d "$1" <<<"$stages" | xargs); }

# tag_of NAME_PART... -- OTHER_SETTING...: a name for a run's options. The others give a checksum.
tag_of() {
  local parts=()
  while [[ $1 != -- ]]; do parts+=("$1") && shift; done
  shift
  (($# == 0)) || parts+=("$(printf %08x "$(printf '%s\n' "$@" | cksum | cut -d' ' -f1)")")
  local tag=${parts[*]-default}
  echo "${tag//[^A-Za-z0-9.-]/_}"
}

# suffix_for FOLDER TAG STAGE...: what to add to the name of a model's folder, which these stages
# make. The first options to train keep the plain name, and others get their tag.
suffix_for() {
  local folder=$exp/$1 tag=$2 owner=$exp/done/$1.tag
  shift 2
  if [[ -e ${folder}_$tag ]]; then
    echo "_$tag"
  elif [[ ! -f $owner || ! $(find "$folder" -maxdepth 2 -name '*.pt' -o -name '*.pth' -o -name model 2>/dev/null) ]]; then
    ! runs "$@" || echo "$tag" >"$owner"
  elif [[ $(<"$owner") != "$tag" ]] && { [[ $tag != default ]] || runs "$@"; }; then
    echo "_$tag"
  fi
}

# run_stage NUMBER TITLE RESULT... --from INPUT... -- COMMAND...
run_stage() {
  local number=$1 title=$2 results=() inputs=()
  shift 2
  while [[ $1 != --from ]]; do results+=("$1") && shift; done
  shift
  while [[ $1 != -- ]]; do inputs+=("$1") && shift; done
  shift
  runs "$number" || return 0

  local input stamp=$exp/done/stage$number$variant record=$exp/log/stage$number$variant.log signature
  for input in "${inputs[@]}"; do
    [[ -e $input ]] || fail "stage $number needs $input; check the path, or run the earlier stages with these options"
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
