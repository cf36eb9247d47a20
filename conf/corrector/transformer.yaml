# The published autoregressive corrector + MaskCorrect, from scratch. Its sizes and stages are
# FastCorrect's. The publication has no copy mechanism: set `model.pointer=false` to match it.
extends: fastcorrect.yaml
output: exp/transformer

architecture: transformer
