# The published FastCorrect and Transformer, from scratch, without and with MaskCorrect. It needs a
# GPU, and stages 4 and 5 of the shipped recipe.
paths:
  data: ???
  work: exp/shipped

defaults:
  config: budgets/scratch.yaml
  set: {paths.data: "${paths.data}", paths.work: "${paths.work}"}
  test: ${paths.data}/asr/test/aishell1_fastcorrect

systems:
  - {name: scratch-fastcorrect-p0, set: {mask_ratio: 0}}
  - {name: scratch-fastcorrect, against: scratch-fastcorrect-p0}
  - name: scratch-transformer-p0
    set: {architecture: transformer, model.pointer: false, mask_ratio: 0}
  - name: scratch-transformer
    set: {architecture: transformer, model.pointer: false}
    against: scratch-transformer-p0
