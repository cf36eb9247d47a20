# shellcheck shell=bash
# What every recipe shares: its options and stages 4 to 8. A recipe sources this, changes the
# defaults, calls `parse_options "$@"`, and then runs the stages that it needs.
#
#: For every recipe:
#:   --stage N, --stop-stage M
#:                       0 corpus, 1 data folders, 2 recogniser, 3 decode, 4 align,
#:                       5 pseudo data, 6 pre-train, 7 fine-tune, 8 correct and score
#:   --exp DIR           where the work goes (default: exp/RECIPE); a later run with other
#:                       model options gets tagged folders there
#:   --corrector KIND    fastcorrect (the default) or ar
#:   --encoder KIND      pretrained (the default), or scratch for the published 6+6 models
#:   --lang en           English text, which has no pretrained encoder here
#:   --config FILE       a corrector config, in place of those
#:   --start-from MODEL  shipped, base or a model folder (default: shipped if that lowers the
#:                       errors on dev, for the default corrector; else base)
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
config='' start_from='' member='' base_model='' mask_ratio='' ngpu='' slurm='' note=''
train=() dev=() test=() text=() overrides=() asr_overrides=() slurm_options=() train_inputs=()
given=' ' path_settings=() models=() suffix=''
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

was_given() { [[ $given == *" $1 "* ]]; }

# unused REASON OPTION...: refuse options that would have no effect.
unused() {
  local option
  for option in "${@:2}"; do ! was_given "$option" || fail "$option has no effect $1"; done
}

parse_options() {
  own_overrides=${#overrides[@]} default_config=$root/conf/corrector/$fastcorrect_config.yaml
  # For RESULTS.md.
  ASRFIX_RECIPE="./run.sh --recipe $recipe"
  export ASRFIX_RECIPE
  (($# == 0)) || ASRFIX_RECIPE+=$(printf ' %q' "$@")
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
      --exp | --config | --start-from | --base-model | --slurm) assign "$1" "$2" ;;
      --train) train+=("$2") ;;
      --dev) dev+=("$2") ;;
      --test) test+=("$2") ;;
      --text) text+=("$2") ;;
      --set) overrides+=("$2") ;;
      --slurm-option) slurm_options+=(--slurm-option "$2") ;;
      *)
        [[ " ${own_options[*]-} " == *" ${1//_/-} "* ]] || fail "unknown option $1; see --help"
        if [[ ${1//_/-} == --asr-set ]]; then asr_overrides+=("$2"); else assign "$1" "$2"; fi
        ;;
    esac
    given+="${1//_/-} "
    shift 2
  done
  ((stage <= stop_stage)) || fail "--stage $stage comes after --stop-stage $stop_stage"
  ((num_nodes == 1)) || [[ $slurm ]] || fail "--num-nodes $num_nodes needs --slurm PARTITION"
  [[ $slurm ]] || unused "without --slurm" --slurm-option
  ! was_given --config || unused "with --config" --corrector --encoder --system
  if [[ $pretrain == false ]]; then
    [[ $stages != *5* ]] || unused "with --pretrain false" --text --copies --wikipedia-url
    # The shipped recipe's stage 5 lays out text that fine-tuning reads too.
    if [[ $recipe == shipped ]]; then drop_stages 6; else drop_stages 56; fi
  fi
  [[ $lang,$encoder,$corrector != en,pretrained,fastcorrect ]] ||
    unused "with --lang en, unless --encoder is scratch" --corrector
  [[ $start_from =~ ^(|shipped|base)$ || -f $start_from/config.json ]] ||
    fail "--start-from takes shipped, base or a model folder, not '$start_from'"
  [[ $encoder,$lang == pretrained,zh || $start_from != shipped ]] ||
    fail "--start-from shipped needs the pretrained Mandarin encoder"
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

# need_folders FILE FILE SET...: each of these options must name folders that hold both files.
need_folders() {
  local name folders folder
  for name in "${@:3}"; do
    was_given "--$name" || fail "give --$name, a folder that holds $1 and $2; see --help"
    folders="${name}[@]"
    for folder in "${!folders}"; do
      [[ -f $folder/$1 && -f $folder/$2 ]] || fail "$folder: this folder needs the files $1 and $2"
    done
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

check_stages() {
  runs {0..8} ||
    fail "no stage from $stage to $stop_stage; with these options the recipe has stages $stages"
}

# set_up EXTRAS: also checks all that can be checked before the first stage.
set_up() {
  check_stages
  use_environment "$root" "$1"
  if runs 6 7; then
    training_command "$exp/corrector"
    asrfix "${training[@]}" --check
  fi
  lock_exp
  # Training frees and reallocates large tensors at every step; glibc should keep that memory.
  export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000
}

align_pairs() {
  runs 4 || return 0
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
  runs 5 || return 0
  local format=kaldi
  ((${#text[@]})) && format=text && set -- "${text[@]}"
  run_stage 5 "pseudo data" "$exp/pseudo" --from "$exp/align/noise.json" "$@" -- \
    with "$copies $seed $lang" noise_text "$format" "$@"
}

# with SETTINGS COMMAND...: put the settings that a function reads into its stage's signature.
with() { "${@:2}"; }

# The paths that a corrector's config asks for. A recipe with other configs replaces this.
set_paths() {
  path_settings=(
    "paths.noise=$(yaml_string "$exp/align/noise.json")" "paths.pseudo=$(yaml_list "$exp/pseudo")"
    "paths.train=$(yaml_list "${train[@]}")" "paths.dev=$(yaml_list "${dev[@]}")"
  )
}

# training_command FOLDER [START]: set `training` to the arguments of asrfix.
training_command() {
  set_paths
  training=(train "$config" "output=$(yaml_string "$1")" "seed=$seed" "${path_settings[@]}")
  [[ $lang == zh ]] || training+=("lang=$lang")
  case ${2:-$start_from} in
    '') ;;
    base) training+=(start_from=null) ;;
    shipped) training+=(start_from=zh) ;;
    *) training+=("start_from=$(yaml_string "$start_from")") ;;
  esac
  training+=(${mask_ratio:+"mask_ratio=$mask_ratio"} ${overrides[@]+"${overrides[@]}"})
  [[ $pretrain == true ]] || training+=("skip=[pretrain]")
  training+=(${base_model:+--base-model "$base_model"} "${hardware[@]}")
}

corrector_tag() {
  local parts=() others=(${overrides[@]+"${overrides[@]:own_overrides}"})
  [[ $config == "$default_config" ]] || parts+=("$(basename "$config" .yaml)")
  [[ $config -ef $root/conf/corrector/${config##*/} || $config -ef $root/conf/$recipe/${config##*/} ]] ||
    others+=("$(cd "$(dirname "$config")" && pwd -P)")
  [[ $lang == zh ]] || parts+=("$lang")
  parts+=(${mask_ratio:+"p$mask_ratio"})
  [[ $pretrain == true ]] || parts+=(nopretrain)
  [[ $seed == 0 || $member ]] || parts+=("seed$seed")
  if [[ $start_from =~ ^(shipped|base)$ ]]; then
    parts+=("from-$start_from")
  elif [[ $start_from ]]; then
    others+=("$start_from")
  fi
  tag_of ${parts[@]+"${parts[@]}"} -- ${others[@]+"${others[@]}"}
}

# Print "shipped" if the default corrector should start from that model. The choice is kept, so
# that a resumed run goes on as it began.
default_start() {
  local record=$exp/done/start start
  [[ ! $start_from && $config -ef $root/conf/corrector/bert.yaml ]] || return 0
  # A model that starts from another takes that one's settings.
  [[ ! " ${overrides[*]-}" =~ \ (model|start_from|architecture|task)[.=] ]] || return 0
  if [[ ! -f $record && ! -d $1/checkpoints ]]; then
    start=$(python "$root/local/choose_start.py" "${dev[@]}" ${base_model:+--base-model "$base_model"}) || return
    echo "$start" >"$record"
  fi
  [[ ! -f $record ]] || grep shipped "$record" || true
}

# train_corrector PSEUDO_DATA: also adds the model to `models`.
train_corrector() {
  suffix=$(suffix_for "corrector$member" "$(corrector_tag)" 6 7)
  local variant=$member$suffix pseudo=$1 start
  local folder=$exp/corrector$variant first=$exp/corrector$member/checkpoints/pretrain.pt
  local pretrained=$folder/checkpoints/pretrain.pt
  models+=("$folder/model")
  runs 6 7 || return 0
  [[ ! $suffix ]] || log "These options differ from the first run's, so their model goes to $folder"
  ((${#train_inputs[@]})) || train_inputs=("$exp/align" "${train[@]}" "${dev[@]}")
  local inputs=("$config" "${train_inputs[@]}")
  start=$(default_start "$folder")
  training_command "$folder" "$start"
  if [[ $pretrain == true ]]; then
    # The trainer takes the first run's pre-training only if these options would give the same.
    if [[ ! -d $folder && -f $first ]]; then
      mkdir -p "$folder/checkpoints"
      cp "$first" "$pretrained.partial" && mv "$pretrained.partial" "$pretrained"
    fi
    run_stage 6 pre-train "$pretrained" --from "${inputs[@]}" "$pseudo" -- \
      asrfix "${training[@]}" --stop-after pretrain
    inputs+=("$pseudo" "$pretrained")
    training+=(--start-after pretrain)
  fi
  run_stage 7 fine-tune "$folder/model" --from "${inputs[@]}" -- fine_tune "$folder" "${training[@]}"
}

# fine_tune FOLDER ARGUMENT...: leaves a list of the data, in which stage 8 looks for the tests.
fine_tune() {
  asrfix "${@:2}" || return
  local path seen=("${train[@]}")
  [[ $pretrain == false ]] || seen+=("$exp/pseudo" "$exp"/data/text.txt "$exp"/text/*.txt)
  for path in "${seen[@]}"; do
    if [[ $path == /* ]]; then echo "$path"; else echo "$PWD/$path"; fi
  done >"$1/training_data"
}

score_tests() {
  runs 8 || return 0
  local path list=${models[0]%/*}/training_data more=() variant=$suffix output=$exp${suffix:+/results$suffix}
  if [[ -f $list ]]; then
    while read -r path; do [[ ! -e $path ]] || more+=(--train "$path"); done <"$list"
  fi
  [[ $lang != zh ]] || more+=(--with-shipped)
  run_stage 8 "correct, score" "$output" --from "${models[@]}" "${test[@]}" -- \
    asrfix evaluate "${test[@]}" --output "$output" "${models[@]/#/--model=}" --device "$device" \
    --note "$note" ${more[@]+"${more[@]}"} ${base_model:+--base-model "$base_model"} "${sharding[@]}"
  log "The results are in $output/RESULTS.md"
}

train_and_score() {
  train_corrector "$exp/pseudo"
  score_tests
}
