# shellcheck shell=bash
# What every recipe shares: its options and its stages. A recipe sources this, changes the
# defaults, calls `parse_options "$@"`, and then runs the stages that it needs.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
exp=$root/exp/${recipe:?}
stage=0
stop_stage=8
config=$root/conf/corrector/bert.yaml
seed=0
base_model=
device=cpu
train=() dev=() test=() text=() overrides=()

# shellcheck source=recipes/stages.sh
source "$root/recipes/stages.sh"
# shellcheck source=local/environment.sh
source "$root/local/environment.sh"

# A recipe's opening comment is its help.
show_help() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

parse_options() {
  while (($#)); do
    [[ $1 == -h || $1 == --help ]] && show_help && exit 0
    (($# > 1)) || fail "$1 needs a value; see --help"
    case $1 in
      --stage | --stop-stage | --stop_stage | --copies | --seed)
        [[ $2 =~ ^(0|[1-9][0-9]*)$ ]] || fail "$1 takes a whole number, not '$2'"
        printf -v "$(tr - _ <<<"${1#--}")" %s "$2"
        ;;
      --exp | --config | --data | --base-model | --device) printf -v "$(tr - _ <<<"${1#--}")" %s "$2" ;;
      --train) train+=("$2") ;;
      --dev) dev+=("$2") ;;
      --test) test+=("$2") ;;
      --text) text+=("$2") ;;
      --set) overrides+=("$2") ;;
      *) fail "unknown option $1; see --help" ;;
    esac
    shift 2
  done
  ((stage <= stop_stage)) || fail "--stage $stage comes after --stop-stage $stop_stage"
}

# Quote a path for YAML, whatever characters it holds.
yaml_string() { sed "s/'/''/g; s/.*/'&'/" <<<"$1"; }

yaml_list() {
  local item list=
  for item in "$@"; do list+="$(yaml_string "$item"), "; done
  echo "[$list]"
}

asrfix() { python -m asrfix "$@"; }

set_up() {
  use_environment "$root" train
  # Training frees and reallocates large tensors at every step; glibc should keep that memory.
  export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000
}

align_pairs() {
  run_stage 4 "align, measure noise" "$exp/align" "${train[@]}" -- \
    asrfix align "${train[@]}" --output "$exp/align"
}

# train_corrector PSEUDO_DATA PATH_SETTING...
train_corrector() {
  local inputs=("$config" "$exp/align" "$1" "${train[@]}" "${dev[@]}") folder=$exp/corrector
  shift
  local command=(asrfix train "$config" "output=$(yaml_string "$folder")" "seed=$seed" "$@")
  command+=(${overrides[@]+"${overrides[@]}"} ${base_model:+--base-model "$base_model"})
  run_stage 6 pre-train "$folder/checkpoints/pretrain.pt" "${inputs[@]}" -- \
    "${command[@]}" --stop-after pretrain
  run_stage 7 fine-tune "$folder/model" "${inputs[@]}" "$folder/checkpoints/pretrain.pt" -- \
    "${command[@]}"
}

score_tests() {
  local model=$exp/corrector/model
  run_stage 8 "correct, score" "$exp" "$model" "${test[@]}" -- \
    asrfix evaluate "${test[@]}" --output "$exp" --model "$model" --device "$device" \
    --system "$(basename "$config" .yaml)" ${base_model:+--base-model "$base_model"}
}
