# shellcheck shell=bash
# What every recipe shares: its options and stages 4 to 8. A recipe sources this, changes the
# defaults, calls `parse_options "$@"`, and then runs the stages that it needs.
#
#: For every recipe:
#:   --stage N, --stop-stage M
#:                       0 corpus, 1 data folders, 2 recogniser, 3 decode, 4 align,
#:                       5 pseudo data, 6 pre-train, 7 fine-tune, 8 correct and score
#:   --exp DIR           where the work goes (default: exp/RECIPE)
#:   --corrector KIND    fastcorrect (the default) or ar
#:   --encoder KIND      pretrained (the default), or scratch for the published 6+6 models
#:   --lang en           English text, which has no pretrained encoder here
#:   --config FILE       a corrector config, in place of those
#:   --mask-ratio P      MaskCorrect's p (default: 0.15); 0 turns it off
#:   --pretrain false    train on the real pairs alone
#:   --text FILE         clean text, a sentence a line; can be repeated
#:   --copies N          noisings of each clean line
#:   --set KEY=VALUE     override a key of the corrector's config; can be repeated
#:   --seed N            default: 0
#:   --base-model DIR    a local copy of the base model, in place of the download
#:   --ngpu N            GPUs on each node, for training (default: 1 if there is one)
#:   --num-nodes N       machines for training; needs --slurm
#:   --device cuda       decode and correct on a GPU
#:   --nj N              shards for audio, decoding, noising and correcting
#:   --slurm PARTITION   send training and shards to Slurm
#:   --slurm-option K=V  such as time=600; can be repeated
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
exp=$root/exp/${recipe:?}
stage=0 stop_stage=8 seed=0 copies=2 nj=1 num_nodes=1
corrector=fastcorrect encoder=pretrained pretrain=true device=cpu lang=zh
fastcorrect_config=bert ar_config=bert_transformer
config='' base_model='' mask_ratio='' ngpu='' slurm='' note=''
train=() dev=() test=() text=() overrides=() asr_overrides=() slurm_options=() train_inputs=()
# Each of a recipe's own options sets the variable of its name.
own_options=()
help_files=("$0" "${BASH_SOURCE[0]}")

# shellcheck source=recipes/stages.sh
source "$root/recipes/stages.sh"
# shellcheck source=local/environment.sh
source "$root/local/environment.sh"

# A recipe's opening comment is its help. The shared files mark theirs with `#:`.
show_help() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
  sed -n 's/^#: //p' "${help_files[@]}"
}

assign() { printf -v "$(tr - _ <<<"${1#--}")" %s "$2"; }

choose() {
  [[ " ${*:3} " == *" $2 "* ]] || fail "$1 takes one of: ${*:3}"
  assign "$1" "$2"
}

parse_options() {
  while (($#)); do
    [[ $1 == -h || $1 == --help ]] && show_help && exit 0
    (($# > 1)) || fail "$1 needs a value; see --help"
    case ${1//_/-} in
      --stage | --stop-stage | --copies | --seed | --nj | --ngpu | --num-nodes)
        [[ $2 =~ ^(0|[1-9][0-9]*)$ ]] || fail "$1 takes a whole number, not '$2'"
        assign "$1" "$2"
        ;;
      --mask-ratio)
        [[ $2 =~ ^(0|1|0?\.[0-9]+)$ ]] || fail "$1 takes a share from 0 to 1, not '$2'"
        assign "$1" "$2"
        ;;
      --corrector) choose "$1" "$2" fastcorrect ar ;;
      --encoder) choose "$1" "$2" pretrained scratch ;;
      --pretrain) choose "$1" "$2" true false ;;
      --lang) choose "$1" "$2" zh en ;;
      --device) choose "$1" "$2" cpu cuda ;;
      --exp | --config | --base-model | --slurm) assign "$1" "$2" ;;
      --train) train+=("$2") ;;
      --dev) dev+=("$2") ;;
      --test) test+=("$2") ;;
      --text) text+=("$2") ;;
      --set) overrides+=("$2") ;;
      --asr-set) asr_overrides+=("$2") ;;
      --slurm-option) slurm_options+=(--slurm-option "$2") ;;
      *)
        [[ " ${own_options[*]-} " == *" ${1//_/-} "* ]] || fail "unknown option $1; see --help"
        assign "$1" "$2"
        ;;
    esac
    shift 2
  done
  ((stage <= stop_stage)) || fail "--stage $stage comes after --stop-stage $stop_stage"
  ((num_nodes == 1)) || [[ $slurm ]] || fail "--num-nodes $num_nodes needs --slurm PARTITION"
  [[ $encoder == scratch ]] && fastcorrect_config=fastcorrect ar_config=transformer
  [[ $lang,$encoder == en,pretrained ]] && fastcorrect_config=english ar_config=english
  local chosen=$fastcorrect_config path
  [[ $corrector == ar ]] && chosen=$ar_config
  config=${config:-$root/conf/corrector/$chosen.yaml}
  # Hours of training should not end in a mistyped path.
  for path in "$config" ${text[@]+"${text[@]}"} ${base_model:+"$base_model"}; do
    [[ -e $path ]] || fail "$path: no such file"
  done
  local cluster=(${slurm:+--slurm "$slurm"} ${slurm_options[@]+"${slurm_options[@]}"})
  sharding=(--nj "$nj" ${cluster[@]+"${cluster[@]}"})
  hardware=(--num-nodes "$num_nodes" ${ngpu:+--ngpu "$ngpu"} ${cluster[@]+"${cluster[@]}"})
}

# need_folders FILE FILE: --train, --dev and --test must name folders that hold both.
need_folders() {
  ((${#train[@]} && ${#dev[@]} && ${#test[@]})) ||
    fail "give --train, --dev and --test, each a folder that holds $1 and $2; see --help"
  local folder
  for folder in "${train[@]}" "${dev[@]}" "${test[@]}"; do
    [[ -f $folder/$1 && -f $folder/$2 ]] || fail "$folder: this folder needs the files $1 and $2"
  done
}

# Quote a path for YAML, whatever characters it holds.
yaml_string() { sed "s/'/''/g; s/.*/'&'/" <<<"$1"; }

yaml_list() {
  local item list=
  for item in "$@"; do list+="$(yaml_string "$item"), "; done
  echo "[$list]"
}

asrfix() { python -m asrfix "$@"; }

# set_up EXTRAS
set_up() {
  use_environment "$root" "$1"
  lock_exp
  # Training frees and reallocates large tensors at every step; glibc should keep that memory.
  export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000
}

align_pairs() {
  run_stage 4 "align, measure noise" "$exp/align" --from "${train[@]}" -- \
    asrfix align "${train[@]}" --output "$exp/align"
}

# noise_text FORMAT FILE...
noise_text() {
  asrfix noise "${@:2}" --format "$1" --profile "$exp/align/noise.json" \
    --copies "$copies" --seed "$seed" --lang "$lang" --output "$exp/pseudo" "${sharding[@]}"
}

# make_pseudo_data REFERENCE...: the references serve if there is no --text.
make_pseudo_data() {
  [[ $pretrain == true ]] || return 0
  local format=kaldi
  ((${#text[@]})) && format=text && set -- "${text[@]}"
  run_stage 5 "pseudo data" "$exp/pseudo" --from "$exp/align/noise.json" "$@" -- \
    with "$copies $seed $lang" noise_text "$format" "$@"
}

# with SETTINGS COMMAND...: put the settings that a function reads into its stage's signature.
with() { "${@:2}"; }

# train_corrector PSEUDO_DATA PATH_SETTING...
train_corrector() {
  ((${#train_inputs[@]})) || train_inputs=("$exp/align" "${train[@]}" "${dev[@]}")
  local inputs=("$config" "${train_inputs[@]}") folder=$exp/corrector$member
  local pseudo=$1 pretrained=$folder/checkpoints/pretrain.pt
  shift
  local command=(asrfix train "$config" "output=$(yaml_string "$folder")" "seed=$seed" "$@")
  [[ $lang == zh ]] || command+=("lang=$lang")
  command+=(${mask_ratio:+"mask_ratio=$mask_ratio"} ${overrides[@]+"${overrides[@]}"})
  command+=(${base_model:+--base-model "$base_model"} "${hardware[@]}")
  if [[ $pretrain == true ]]; then
    run_stage 6 pre-train "$pretrained" --from "${inputs[@]}" "$pseudo" -- \
      "${command[@]}" --stop-after pretrain
    inputs+=("$pseudo" "$pretrained")
  else
    command+=("skip=[pretrain]")
  fi
  run_stage 7 fine-tune "$folder/model" --from "${inputs[@]}" -- "${command[@]}"
}

# score_tests [MODEL...]
score_tests() {
  (($#)) || set -- "$exp/corrector/model"
  run_stage 8 "correct, score" "$exp" --from "$@" "${test[@]}" -- \
    asrfix evaluate "${test[@]}" --output "$exp" "${@/#/--model=}" --device "$device" \
    --system "$(basename "$config" .yaml)" --note "$note" \
    ${base_model:+--base-model "$base_model"} "${sharding[@]}"
}

train_and_score() {
  train_corrector "$exp/pseudo" \
    "paths.noise=$(yaml_string "$exp/align/noise.json")" "paths.pseudo=$(yaml_list "$exp/pseudo")" \
    "paths.train=$(yaml_list "${train[@]}")" "paths.dev=$(yaml_list "${dev[@]}")"
  score_tests
}
