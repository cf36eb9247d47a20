#!/usr/bin/env bash
# Train and score a Chinese spelling corrector.
#
#   ./run.sh --recipe sighan --train FILE --test FILE --sound-alikes FILE --look-alikes FILE
#
# The SIGHAN 2013 to 2015 releases, with the confusion sets, are at github.com/NYCU-NLP/SIGHAN-CSC.
# --train and --test can be repeated. Each takes an official file (.sgml, a 2013 sample set, or a
# TestInput with its TestTruth beside it) or a .tsv of source and correction. Without --dev, some
# training pairs are held out.
#
recipe=sighan
# shellcheck source=recipes/tasks.sh
source "$(dirname "$0")/../tasks.sh"

sound_alikes='' look_alikes=''
own_options+=(--sound-alikes --look-alikes)
parse_task_options pinyin "$@"
! runs 6 7 || [[ -f $sound_alikes && -f $look_alikes ]] ||
  fail "give --sound-alikes and --look-alikes, each a confusion set; see --help"
more_paths=(
  "paths.sound_alikes=$(yaml_list "$sound_alikes")" "paths.look_alikes=$(yaml_list "$look_alikes")"
)
set_up train
prepare_data
train_and_score_task
