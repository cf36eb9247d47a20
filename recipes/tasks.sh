# shellcheck shell=bash
# What the spelling and grammar recipes share. Their stages are 1 data, 6 pre-train, 7 fine-tune
# and 8 correct and score.
#
#: For spelling and grammar:
#:   --system NAME       a config in conf/RECIPE/
#:   --seeds N           train N models, from --seed on, and score them as an ensemble
#:   --text FILE         clean text to noise, a sentence a line; can be repeated
#:   --stage, --stop-stage, --exp, --config, --mask-ratio, --pretrain, --set, --seed, --base-model,
#:   --ngpu, --num-nodes, --device, --nj, --slurm, --slurm-option
#:                       as in ./run.sh --recipe pairs --help

# shellcheck source=recipes/pipeline.sh
source "$(dirname "${BASH_SOURCE[0]}")/pipeline.sh"

system='' seeds='' path_settings=()
own_options=(--system --seeds)
help_files=("${BASH_SOURCE[0]}")

# parse_task_options DEFAULT_SYSTEM ARGUMENT...
parse_task_options() {
  system=$1
  parse_options "${@:2}"
  [[ ${seeds:=1} =~ ^[1-9][0-9]*$ ]] || fail "--seeds takes a whole number, not '$seeds'"
  if [[ $config == "$root"/conf/corrector/* ]]; then
    config=$root/conf/$recipe/$system.yaml
    [[ -f $config ]] ||
      fail "--system takes one of: $(basename -s .yaml "$root/conf/$recipe"/*.yaml | xargs)"
  fi
  ((${#train[@]} && ${#test[@]})) || fail "give --train and --test; see --help"
}

# prepare_data [--OPTION FILE...]...
prepare_data() {
  set -- --train "${train[@]}" --dev ${dev[@]+"${dev[@]}"} --test "${test[@]}" \
    --text ${text[@]+"${text[@]}"} "$@"
  local argument files=()
  for argument in "$@"; do [[ $argument == --* ]] || files+=("$argument"); done
  run_stage 1 data "$exp/data" "$exp/data/train" --from "${files[@]}" -- \
    python "$root/local/$recipe.py" "$exp/data" "$@"
}

train_and_score_task() {
  local first=$seed models=()
  train_inputs=("$exp/data" "$exp/data/train" "$exp/data/dev")
  for ((seed = first; seed < first + seeds; seed++)); do
    ((seeds == 1)) || member=.seed$seed
    train_corrector "$exp/data" "paths.data=$(yaml_string "$exp/data")" \
      ${path_settings[@]+"${path_settings[@]}"}
    models+=("$exp/corrector$member/model")
  done
  member='' test=("$exp/data/test"/*)
  score_tests "${models[@]}"
}
