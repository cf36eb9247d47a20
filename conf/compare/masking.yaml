# MaskCorrect over several epochs of AISHELL-1 pairs. It wants a GPU. DIR is as for asr.yaml:
#
#   ./run.sh --recipe compare --config conf/compare/masking.yaml --set paths.data=DIR
paths:
  data: ???

defaults:
  config: budgets/pairs_fastcorrect.yaml
  set: {paths.data: "${paths.data}"}
  test: ${paths.data}/asr/test/aishell1_fastcorrect

systems:
  - {name: ar-8-p0, config: budgets/pairs.yaml, set: {mask_ratio: 0}, seeds: [0, 1, 2]}
  - {name: ar-8, config: budgets/pairs.yaml, seeds: [0, 1, 2], against: ar-8-p0}
  - {name: fastcorrect-8-p0, set: {mask_ratio: 0}, seeds: [0, 1, 2]}
  - {name: fastcorrect-8, seeds: [0, 1, 2], against: fastcorrect-8-p0}
