# shellcheck shell=bash
# What the spelling and grammar recipes share. Their stages are 1 data, 6 pre-train, 7 fine-tune
# and 8 correct and score.
#
#: For spelling and grammar:
#:   --system NAME       a config in conf/RECIPE/
#:   --seeds N           train N models, from --seed on, and score them as an ensemble
#:   --text FILE         clean text to noise, a sentence a line; can be repeated
#:   --stage, --stop-stage, --exp, --config, --start-from, --mask-ratio, --pretrain, --set, --seed,
#:   --base-model, --ngpu, --num-nodes, --device, --nj, --slurm, --slurm-option
#:                       as in ./run.sh --recipe pairs --help

# shellcheck source=recipes/pipeline.sh
source "$(dirname "${BASH_SOURCE[0]}")/pipeline.sh"

system='' seeds='' stages="1 6 7 8" more_paths=()
own_options=(--system --seeds)
help_files=("${BASH_SOURCE[0]}")

# parse_task_options DEFAULT_SYSTEM ARGUMENT...
parse_task_options() {
  system=$1
  parse_options "${@:2}"
  default_config=$root/conf/$recipe/$1.yaml
  unused "in this recipe" --corrector --encoder --lang --copies
  [[ ${seeds:=1} =~ ^[1-9][0-9]*$ ]] || fail "--seeds takes a whole number, not '$seeds'"
  if [[ $config == "$root"/conf/corrector/* ]]; then
    config=$root/conf/$recipe/$system.yaml
    [[ -f $config ]] ||
      fail "--system takes one of: $(basename -s .yaml "$root/conf/$recipe"/*.yaml | xargs)"
  fi
  ! runs 1 || ((${#train[@]} && ${#test[@]})) || fail "give --train and --test; see --help"
}

set_paths() {
  path_settings=("paths.data=$(yaml_string "$exp/data")" ${more_paths[@]+"${more_paths[@]}"})
}

# prepare_data [--OPTION FILE...]...
prepare_data() {
  runs 1 || return 0
  set -- --train "${train[@]}" --dev ${dev[@]+"${dev[@]}"} --test "${test[@]}" \
    --text ${text[@]+"${text[@]}"} "$@"
  local argument files=()
  for argument in "$@"; do [[ $argument == --* ]] || files+=("$argument"); done
  run_stage 1 data "$exp/data" "$exp/data/train" --from "${files[@]}" -- \
    python "$root/local/$recipe.py" "$exp/data" "$@"
}

train_and_score_task() {
  local first=$seed
  train=("$exp/data/train")
  train_inputs=("$exp/data" "$exp/data/train" "$exp/data/dev")
  for ((seed = first; seed < first + seeds; seed++)); do
    ((seeds == 1)) || member=.seed$seed
    train_corrector "$exp/data"
  done
  # Results that another number of models gave are not replaced.
  if [[ -f $exp/done/seeds && $(<"$exp/done/seeds") != "$seeds" ]]; then
    suffix+=_seeds$seeds
  elif runs 8; then
    echo "$seeds" >"$exp/done/seeds"
  fi
  test=("$exp/data/test"/*)
  score_tests
}
