# The gain of MaskCorrect after ever more epochs.
# Use it as masking.yaml; runs are shared.
extends: masking.yaml

systems:
  - {name: ar-1-p0, config: budgets/pairs.yaml, set: {mask_ratio: 0, stages.0.epochs: 1}}
  - name: ar-1
    config: budgets/pairs.yaml
    set: {stages.0.epochs: 1}
    against: ar-1-p0
    curves: {autoregressive epochs: 1}
  - {name: ar-3-p0, config: budgets/pairs.yaml, set: {mask_ratio: 0, stages.0.epochs: 3}}
  - name: ar-3
    config: budgets/pairs.yaml
    set: {stages.0.epochs: 3}
    against: ar-3-p0
    curves: {autoregressive epochs: 3}
  - {name: ar-8-p0, config: budgets/pairs.yaml, set: {mask_ratio: 0}}
  - name: ar-8
    config: budgets/pairs.yaml
    against: ar-8-p0
    curves: {autoregressive epochs: 8}
  - {name: fastcorrect-1-p0, set: {mask_ratio: 0, stages.0.epochs: 1}}
  - name: fastcorrect-1
    set: {stages.0.epochs: 1}
    against: fastcorrect-1-p0
    curves: {FastCorrect epochs: 1}
  - {name: fastcorrect-3-p0, set: {mask_ratio: 0, stages.0.epochs: 3}}
  - name: fastcorrect-3
    set: {stages.0.epochs: 3}
    against: fastcorrect-3-p0
    curves: {FastCorrect epochs: 3}
  - {name: fastcorrect-8-p0, set: {mask_ratio: 0}}
  - name: fastcorrect-8
    against: fastcorrect-8-p0
    curves: {FastCorrect epochs: 8}
