# The ASR correctors of the MaskCorrect paper, each with the same encoder, data and steps.
# DIR is laid out as for the shipped recipe:
#
#   ./run.sh --recipe compare --config conf/compare/asr.yaml --set paths.data=DIR
paths:
  data: ???

defaults:
  config: budgets/asr.yaml
  set: {paths.data: "${paths.data}"}
  test: ${paths.data}/asr/test/aishell1_fastcorrect

systems:
  - name: levenshtein-1
    set: {architecture: levenshtein, model.decoding.iterations: 1}
  - name: levenshtein-3
    set: {architecture: levenshtein, model.decoding.iterations: 3}
    trained_as: levenshtein-1
    against: levenshtein-1
  - {name: felix, set: {architecture: felix}}
  - {name: fastcorrect-p0, set: {mask_ratio: 0}, seeds: [0, 1, 2]}
  - {name: fastcorrect, seeds: [0, 1, 2], against: fastcorrect-p0}
  - {name: ar-p0, set: {architecture: bert_transformer, mask_ratio: 0}}
  - {name: ar, set: {architecture: bert_transformer}, against: ar-p0}
