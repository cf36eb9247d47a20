# FastCorrect with ever more of its correct tokens masked.
# Use it as masking.yaml; runs are shared.
extends: masking.yaml

systems:
  - {name: fastcorrect-8-p0, set: {mask_ratio: 0}}
  - name: fastcorrect-8-p0.05
    set: {mask_ratio: 0.05}
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.05}
  - name: fastcorrect-8-p0.1
    set: {mask_ratio: 0.1}
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.1}
  - name: fastcorrect-8
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.15}
  - name: fastcorrect-8-p0.2
    set: {mask_ratio: 0.2}
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.2}
  - name: fastcorrect-8-p0.3
    set: {mask_ratio: 0.3}
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.3}
  - name: fastcorrect-8-p0.5
    set: {mask_ratio: 0.5}
    against: fastcorrect-8-p0
    curves: {mask ratio: 0.5}
