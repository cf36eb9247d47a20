#!/usr/bin/env bash
# Train and score a corrector on your own hypothesis/reference pairs.
#
#   ./run.sh --recipe pairs --train DIR --dev DIR --test DIR [--text FILE]
#
# Each DIR holds Kaldi-format `hyp` and `ref` files. These four options can be repeated.
#   --train DIR       pairs to measure noise from and to fine-tune on
#   --dev DIR         pairs that choose the checkpoint and the threshold
#   --test DIR        pairs to report on
#   --text FILE       clean text, a sentence a line (default: the training references)
#
#   --stage N, --stop-stage M
#                     4 align, 5 pseudo data, 6 pre-train, 7 fine-tune, 8 correct and score
#   --exp DIR         where the work goes (default: exp/pairs)
#   --config FILE     default: conf/corrector/bert.yaml
#   --set KEY=VALUE   override a config key; can be repeated
#   --copies N        noisings of each clean line (default: 2)
#   --seed N          default: 0
#   --base-model DIR  a local copy of the base model, in place of the download
#   --device cuda     correct on a GPU in stage 8; training uses one whenever it can
recipe=pairs
# shellcheck source=recipes/pipeline.sh
source "$(dirname "$0")/../pipeline.sh"

copies=2
parse_options "$@"
((${#train[@]} && ${#dev[@]} && ${#test[@]})) ||
  fail "give --train, --dev and --test, each a folder that holds hyp and ref; see --help"
for folder in "${train[@]}" "${dev[@]}" "${test[@]}"; do
  [[ -f $folder/hyp && -f $folder/ref ]] || fail "$folder: a pair folder needs the files hyp and ref"
done
text_format=text
if ((${#text[@]} == 0)); then
  text=("${train[@]/%//ref}")
  text_format=kaldi
fi

set_up
align_pairs
run_stage 5 "pseudo data" "$exp/pseudo" "$exp/align/noise.json" "${text[@]}" -- \
  asrfix noise "${text[@]}" --format "$text_format" --profile "$exp/align/noise.json" \
  --copies "$copies" --seed "$seed" --output "$exp/pseudo"
train_corrector "$exp/pseudo" \
  "paths.noise=$(yaml_string "$exp/align/noise.json")" "paths.pseudo=$(yaml_list "$exp/pseudo")" \
  "paths.train=$(yaml_list "${train[@]}")" "paths.dev=$(yaml_list "${dev[@]}")"
score_tests
