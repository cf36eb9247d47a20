# FastCorrect with a share of its correct tokens left out of the loss, rather than masked.
# Use it as asr.yaml; runs are shared.
extends: asr.yaml

systems:
  - {name: fastcorrect-p0, set: {mask_ratio: 0}, curves: {share left out: 0}}
  - name: omitted-0.15
    set: {mask_ratio: 0, model.omitted_share: 0.15}
    against: fastcorrect-p0
    curves: {share left out: 0.15}
  - name: omitted-0.5
    set: {mask_ratio: 0, model.omitted_share: 0.5}
    against: fastcorrect-p0
    curves: {share left out: 0.5}
