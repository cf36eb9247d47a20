# FastCorrect with ever more of its correct tokens masked. Use it as asr.yaml; runs are shared.
extends: asr.yaml

systems:
  - {name: fastcorrect-p0, set: {mask_ratio: 0}, curves: {mask ratio: 0}}
  - {name: fastcorrect, against: fastcorrect-p0, curves: {mask ratio: 0.15}}
  - {name: fastcorrect-p0.5, set: {mask_ratio: 0.5}, against: fastcorrect-p0, curves: {mask ratio: 0.5}}
