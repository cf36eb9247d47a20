#!/usr/bin/env bash
# Train and score a corrector on your own hypothesis/reference pairs, in stages 4 to 8.
#
#   ./run.sh --recipe pairs --train DIR --dev DIR --test DIR [--text FILE]
#
# Each DIR holds Kaldi-format `hyp` and `ref` files, and each option can be repeated.
# Without --text, the training references serve as clean text.
#
recipe=pairs
# shellcheck source=recipes/pipeline.sh
source "$(dirname "$0")/../pipeline.sh"

parse_options "$@"
if runs 4 6 7 || { runs 5 && ! was_given --text; }; then need_folders hyp ref train; fi
! runs 6 7 || need_folders hyp ref dev
! runs 8 || need_folders hyp ref test
set_up train
align_pairs
make_pseudo_data ${train[@]+"${train[@]/%//ref}"}
train_and_score
