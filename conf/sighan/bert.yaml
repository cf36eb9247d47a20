# The BERT speller on the data of pinyin.yaml, with an adapter. It trains on a CPU.
extends: pinyin.yaml

architecture: bert_speller
start_from: null
mask_ratio: 0.2
