#!/usr/bin/env bash
# Train an English grammar corrector, and score it with MaxMatch.
#
#   ./run.sh --recipe conll14 --train FILE --dev FILE.m2 --test FILE.m2 [--text FILE]
#
# The BEA-2019 training sets (Lang-8, FCE, NUCLE, W&I+LOCNESS) are at
# www.cl.cam.ac.uk/research/nl/bea2019st, and the CoNLL-2013 and 2014 tests at
# www.comp.nus.edu.sg/~nlp/conll14st.html. --train can be repeated, and takes an M2 file or a .tsv
# of source and correction. All text has spaces between its tokens.
#
recipe=conll14
# shellcheck source=recipes/tasks.sh
source "$(dirname "$0")/../tasks.sh"

parse_task_options editor "$@"
! runs 1 || ((${#dev[@]} == 1)) || fail "give one --dev, an M2 file; see --help"
set_up train
prepare_data
train_and_score_task
