# Soft-Masked BERT + MaskCorrect as published, with the needs of bert_published.yaml.
extends: bert_published.yaml

architecture: soft_masked_bert
model: {rank: 0, detector_width: 768, encoder_dropout: 0.1}
