# FastCorrect with no masking, and with a share of its error-free pairs added again.
# Use it as masking.yaml; runs are shared.
extends: masking.yaml

systems:
  - {name: fastcorrect-8-p0, set: {mask_ratio: 0}}
  - name: fastcorrect-8-copies-0.2
    set: {mask_ratio: 0, paths.keep_correct: 1.2}
    against: fastcorrect-8-p0
    curves: {extra copies: 0.2}
  - name: fastcorrect-8-copies-0.5
    set: {mask_ratio: 0, paths.keep_correct: 1.5}
    against: fastcorrect-8-p0
    curves: {extra copies: 0.5}
