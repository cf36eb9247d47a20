# shellcheck shell=bash
# Stages 1 to 3, for the recipes that start from audio. They source this in place of pipeline.sh.
#
#: For recipes with audio:
#:   --asr-model PATH    an ESPnet experiment folder, or its .pth; skips stage 2
#:   --asr-config FILE, --decode-config FILE
#:                       ESPnet's configs; see conf/asr
#:   --asr-set KEY=VALUE override a key of --asr-config; can be repeated
#:   --early-epochs "N M"
#:                       weaker epochs that also decode the training set
#:   --speeds "0.9 1.1"  speed perturbation
#:   --sample-rate HZ    the recogniser's

# shellcheck source=recipes/pipeline.sh
source "$(dirname "${BASH_SOURCE[0]}")/pipeline.sh"

asr_model='' sample_rate=16000 speeds="0.9 1.0 1.1" early_epochs="4 6 8"
asr_config=$root/conf/asr/conformer.yaml
decode_config=$root/conf/asr/decode.yaml
# Data folders that only the recogniser learns from.
asr_only=()
stages="0 1 2 3 4 5 6 7 8"
own_options+=(--asr-model --asr-set --asr-config --decode-config --early-epochs --speeds --sample-rate)
help_files+=("${BASH_SOURCE[0]}")

set_up_espnet() {
  # ESPnet takes a file as `path,name,type`.
  [[ $exp != *,* && ($exp == /* || $PWD != *,*) ]] || fail "ESPnet cannot work in a path with a comma; give --exp"
  local path
  for path in "$asr_config" "$decode_config" ${asr_model:+"$asr_model"}; do
    [[ -e $path ]] || fail "$path: no such file"
  done
  [[ $sample_rate =~ ^[0-9]+$ ]] || fail "--sample-rate takes a whole number, not '$sample_rate'"
  [[ $early_epochs =~ ^[0-9\ ]*$ ]] || fail "--early-epochs takes whole numbers, not '$early_epochs'"
  [[ $speeds =~ ^(\ *[0-9]*\.?[0-9]+)+\ *$ ]] || fail "--speeds takes numbers, not '$speeds'"
  read -ra factors <<<"$speeds"
  if [[ $asr_model ]]; then
    unused "with --asr-model" --asr-config --asr-set --early-epochs --speeds --word-lists
    drop_stages 2
  fi
  # Stage 3 makes these; the corrector's options are checked against their names.
  sources=(${train[@]+"${train[@]}"}) dev_sources=(${dev[@]+"${dev[@]}"})
  train=("$exp/pairs/train") dev=("$exp/pairs/dev")
  set_up espnet
  if runs 1 2; then
    python "$root/local/check_recogniser.py" ${asr_overrides[@]+"${asr_overrides[@]}"} \
      --work "$exp/done" --config "$asr_config" ${asr_model:+--model "$asr_model"} \
      --sample-rate "$sample_rate" --speeds "${factors[@]}"
  fi
  tests=(test)
  if ((${#test[@]} > 1)); then
    for path in "${!test[@]}"; do tests[path]=test$((path + 1))_$(basename "${test[path]}"); done
  elif ((${#test[@]} == 0)) && [[ ! -d $exp/data/test ]]; then
    tests=("$exp"/data/test*) && tests=("${tests[@]##*/}")
  fi
  prepared=("$exp"/data/{train,dev} "${tests[@]/#/$exp/data/}")
  [[ $asr_model ]] || prepared+=("$exp/data/train_asr")
}

prepare_audio() {
  local prepare=(asrfix prepare-audio --sample-rate "$sample_rate" "${sharding[@]}") i
  "${prepare[@]}" "${sources[@]}" --output "$exp/data/train" || return
  "${prepare[@]}" "${dev_sources[@]}" --output "$exp/data/dev" || return
  for i in "${!test[@]}"; do
    "${prepare[@]}" "${test[i]}" --output "$exp/data/${tests[i]}" || return
  done
  [[ $asr_model ]] || "${prepare[@]}" "$exp/data/train" ${asr_only[@]+"${asr_only[@]}"} \
    --output "$exp/data/train_asr" --speeds "${factors[@]}"
}

# data_stage INPUT... -- COMMAND...: the command must end with prepare_audio.
data_stage() {
  local inputs=()
  while [[ $1 != -- ]]; do inputs+=("$1") && shift; done
  run_stage 1 "data folders" "${prepared[@]}" --from "${inputs[@]}" -- \
    with "$sample_rate $speeds" "${@:2}"
}

recogniser_tag() {
  local parts=() others=(${asr_overrides[@]+"${asr_overrides[@]}"})
  ! was_given --asr-config || parts+=("$(basename "$asr_config" .yaml)")
  [[ $seed == 0 ]] || parts+=("seed$seed")
  ! was_given --early-epochs || others+=("$early_epochs")
  tag_of ${parts[@]+"${parts[@]}"} -- ${others[@]+"${others[@]}"}
}

# Afterwards `test` names pair folders.
recognise() {
  local model=$asr_model epochs its
  read -ra epochs <<<"$early_epochs"
  if [[ ! $model ]]; then
    its=$(suffix_for asr "$(recogniser_tag)" 2) && model=$exp/asr$its
    variant=$its run_stage 2 recogniser "$model" --from "$asr_config" "$exp"/data/{train_asr,dev} -- \
      asrfix train-asr "$asr_config" ${asr_overrides[@]+"${asr_overrides[@]}"} "seed=$seed" \
      --train "$exp/data/train_asr" --dev "$exp/data/dev" --output "$model" "${hardware[@]}" \
      --early-epochs ${epochs[@]+"${epochs[@]}"}
  fi
  test=("${tests[@]/#/$exp/pairs/}")
  run_stage 3 decode "${train[@]}" "${dev[@]}" "${test[@]}" \
    --from "$model" "$decode_config" "$exp"/data/{train,dev} "${tests[@]/#/$exp/data/}" -- \
    asrfix decode --train "$exp/data/train" "$exp/data/dev" "${tests[@]/#/$exp/data/}" \
    --asr-model "$model" --config "$decode_config" --output "$exp" --device "$device" \
    "${sharding[@]}"
}
