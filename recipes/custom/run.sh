#!/usr/bin/env bash
# From your own audio to a scored corrector.
#
#   ./run.sh --recipe custom --train DIR --dev DIR --test DIR [--asr-model DIR] [--text FILE]
#
# Each DIR is a Kaldi data folder: wav.scp, text and, if you have them, utt2spk and segments.
# Each option can be repeated. Without --text, the training transcripts serve as clean text.
#
recipe=custom
# shellcheck source=recipes/audio.sh
source "$(dirname "$0")/../audio.sh"

drop_stages 0
parse_options "$@"
! runs 1 || need_folders wav.scp text train dev test
set_up_espnet
! runs 1 || data_stage "${sources[@]}" "${dev_sources[@]}" "${test[@]}" -- prepare_audio
recognise
align_pairs
make_pseudo_data "$exp/data/train/text"
train_and_score
