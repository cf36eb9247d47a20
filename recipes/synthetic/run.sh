#!/usr/bin/env bash
# The whole pipeline on synthetic speech. It needs no corpus and no GPU.
#
#   ./run.sh --stage 0 --stop-stage 8
#
#   --sentences N       use at most this many sentences in each set
#   --word-lists N      extra utterances of random words, for the recogniser
#
# The other recipes are aishell1, custom, pairs and shipped: ./run.sh --recipe NAME --help
#
recipe=synthetic
# shellcheck source=recipes/audio.sh
source "$(dirname "$0")/../audio.sh"

sentences=1000 word_lists=9000
own_options+=(--sentences --word-lists)
asr_config=$root/conf/asr/tiny.yaml decode_config=$root/conf/asr/decode_tiny.yaml
sample_rate=8000 speeds=1.0 early_epochs="3 5" copies=6 nj=2
# The dev set has so few correct lines that the usual limit would allow none to change.
# It is also too small to fit a rescorer on.
overrides=(dev.max_harm=0.1 dev.fit_rescorer=false)
note="The speech is synthetic (eSpeak NG) and the recogniser is tiny. These figures show that \
the pipeline works, not what it gains on real speech."
parse_options "$@"
unused "here; for your own data, give --recipe pairs or custom" --train --dev --test
train=("$exp/corpus/train") dev=("$exp/corpus/dev") test=("$exp/corpus/test")
asr_only=("$exp/corpus/words")

set_up_espnet
run_stage 0 "speak the sentences" "$exp"/corpus/{train,dev,test,words} --from "$root/local/sentences" -- \
  python "$root/local/make_synthetic.py" "$exp/corpus" --sentences "$sentences" \
  --word-lists "$word_lists" --seed "$seed"
data_stage "$exp"/corpus/{train,dev,test,words} -- prepare_audio
recognise
align_pairs
((${#text[@]})) || text=("$root/local/sentences/train.txt")
make_pseudo_data
train_and_score
