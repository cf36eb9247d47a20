# The published FastCorrect and Transformer at the size that one core trains in an hour.
# Use it as scratch.yaml.
extends: scratch.yaml

defaults:
  config: budgets/scratch_cpu.yaml

systems:
  - {name: small-fastcorrect}
  - {name: small-transformer, set: {architecture: transformer, model.pointer: false}}
