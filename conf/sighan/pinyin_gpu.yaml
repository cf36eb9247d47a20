# The pinyin-aware speller on ten times the misspelt text, for a few minutes of a GPU.
extends: pinyin.yaml

batch_tokens: 4096
accumulate: 1
workers: 2

stages:
  - name: pretrain
    epochs: 2
    mask_ratio: 0.15
    learning_rate: 8e-4
    warmup_steps: 40
    final_rate_share: 0.5
    data:
      - text: ${paths.data}/text.txt
      - text: ${paths.data}/references.txt
      - pairs: ${paths.data}/train
  - name: finetune
    epochs: 3
    mask_ratio: 0.15
    learning_rate: 4e-4
    warmup_steps: 20
    final_rate_share: 0.5
    data:
      - pairs: ${paths.data}/train
      - text: ${paths.data}/references.txt
  - name: unmasked
    learning_rate: 1.5e-4
    warmup_steps: 10
    data:
      - pairs: ${paths.data}/train

dev:
  every_steps: 100000
