# FastCorrect with a share of its correct tokens left out of the loss, rather than masked.
# Use it as masking.yaml; runs are shared.
extends: masking.yaml

systems:
  - {name: fastcorrect-8-p0, set: {mask_ratio: 0}}
  - name: fastcorrect-8-omitted-0.15
    set: {mask_ratio: 0, model.omitted_share: 0.15}
    against: fastcorrect-8-p0
    curves: {share left out: 0.15}
  - name: fastcorrect-8-omitted-0.5
    set: {mask_ratio: 0, model.omitted_share: 0.5}
    against: fastcorrect-8-p0
    curves: {share left out: 0.5}
