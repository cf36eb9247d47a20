# FastCorrect with no masking, and with a share of its error-free pairs added again.
# Use it as asr.yaml; runs are shared.
extends: asr.yaml

systems:
  - {name: fastcorrect-p0, set: {mask_ratio: 0}, curves: {extra copies: 0}}
  - name: copies-0.5
    set: {mask_ratio: 0, paths.keep_correct: 0.525}
    against: fastcorrect-p0
    curves: {extra copies: 0.5}
  - name: copies-2
    set: {mask_ratio: 0, paths.keep_correct: 1.05}
    against: fastcorrect-p0
    curves: {extra copies: 2}
