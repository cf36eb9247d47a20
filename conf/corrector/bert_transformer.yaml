# The autoregressive corrector + MaskCorrect on a pretrained encoder. It trains on a CPU.
extends: bert.yaml
output: exp/bert_transformer

architecture: bert_transformer
