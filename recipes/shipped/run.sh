#!/usr/bin/env bash
# Train the model that ships as asrfix/weights/zh.
#
#   ./run.sh --recipe shipped --data DIR
#
# The model's card, asrfix/weights/zh/README.md, lists what DIR holds.
#
recipe=shipped
# shellcheck source=recipes/pipeline.sh
source "$(dirname "$0")/../pipeline.sh"

fastcorrect_config=shipped
ar_config=shipped_ar
data=
own_options=(--data)
parse_options "$@"
unused "in this recipe" --train --dev --test --text --copies --encoder --lang
[[ -d $data/corpus && -d $data/asr ]] || fail "give --data, a folder with corpus/ and asr/; see --help"
train=("$data"/asr/train/{aishell1_conformer,aishell1_dev_weak,chat_accented,chat_weak})
dev=("$data"/asr/dev/{aishell1_wenet,aishell1_fastcorrect,chat_accented})
test=("$data"/asr/{test/aishell1_fastcorrect,test/aishell1_wenet,train/magicdata_weak} "$exp/clean")

set_paths() { path_settings=("paths.data=$(yaml_string "$data")" "paths.work=$(yaml_string "$exp")"); }

prepare() {
  python "$root/local/prepare_shipped.py" "$data" "$exp"
  python "$root/local/prepare_lexicon.py" "$data" "$exp/words.tsv"
  python "$root/local/prepare_rescorer.py" "$data" "$exp/rescorer"
  python "$root/local/prepare_latin_sets.py" "$data" "$exp/rescorer"
  python "$root/local/prepare_reference_sets.py" "$data" "$exp/rescorer"
  python "$root/local/prepare_transcript_sets.py" "$data" "$exp/rescorer"
}

set_up train
align_pairs
# This model's text is noised on the fly, so stage 5 only lays it out.
run_stage 5 "clean text, words and the rescorer's sets" "$exp"/{text,words.tsv,rescorer} \
  --from "$data"/{corpus,lexicon,asr} "$root"/local/prepare_*.py -- prepare
train_corrector "$exp/text"
score_tests
