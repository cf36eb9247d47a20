# Soft-Masked BERT on the data of pinyin.yaml, with an adapter. It trains on a CPU.
extends: bert.yaml

architecture: soft_masked_bert
