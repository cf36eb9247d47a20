#!/usr/bin/env bash
# Train a Chinese grammar corrector, and score the diagnoses that its corrections give.
#
#   ./run.sh --recipe cged --train FILE --dev FILE --dev-truth FILE --test FILE --test-truth FILE
#   ./run.sh --recipe cged --system tmu --seeds 4 --nlpcc FILE ...
#
# The CGED releases are at github.com/blcuicall/cged_datasets, and NLPCC-2018's data.train at
# github.com/zhaoyyoo/NLPCC2018_GEC. --train can be repeated, and takes an annotated file of <DOC>
# blocks or a .tsv of source and correction. --dev and --test take an official input file.
#
recipe=cged
# shellcheck source=recipes/tasks.sh
source "$(dirname "$0")/../tasks.sh"

dev_truth='' test_truth='' nlpcc=''
own_options+=(--dev-truth --test-truth --nlpcc)
parse_task_options editor "$@"
! runs 1 || [[ ${#dev[@]}${#test[@]} == 11 && $dev_truth && $test_truth ]] ||
  fail "give one each of --dev, --dev-truth, --test and --test-truth; see --help"
! runs 1 || [[ $system != tmu* || $nlpcc || $pretrain == false ]] ||
  fail "the TMU system pre-trains on NLPCC-2018; give --nlpcc FILE, or --pretrain false"
set_up train
prepare_data --dev-truth "$dev_truth" --test-truth "$test_truth" --nlpcc ${nlpcc:+"$nlpcc"}
train_and_score_task
