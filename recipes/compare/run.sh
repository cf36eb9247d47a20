#!/usr/bin/env bash
# Train and score a list of systems, and write a table and plots. Runs that are done are skipped.
#
#   ./run.sh --recipe compare --config conf/compare/smoke.yaml
#   ./run.sh --recipe compare --config conf/compare/asr.yaml --set paths.data=DIR --nj 2
#
#   --config FILE       the list (default: conf/compare/smoke.yaml)
#   --set KEY=VALUE     a path of the list's, or a key of every system's config; can be repeated
#   --nj N              runs at a time on this machine
#   --exp, --base-model, --ngpu, --slurm, --slurm-option
#                       as in ./run.sh --recipe pairs --help; Slurm gets a job for each run
recipe=compare
# shellcheck source=recipes/pipeline.sh
source "$(dirname "$0")/../pipeline.sh"

config=$root/conf/compare/smoke.yaml
help_files=(/dev/null)
parse_options "$@"
unused "in this recipe" --stage --stop-stage --corrector --encoder --lang --start-from --mask-ratio \
  --pretrain --train --dev --test --text --copies --seed --num-nodes --device
# It has no corrector config to check.
stages=8
set_up train
asrfix compare "$config" ${overrides[@]+"${overrides[@]}"} --output "$exp" "${sharding[@]}" \
  ${base_model:+--base-model "$base_model"} ${ngpu:+--ngpu "$ngpu"}
