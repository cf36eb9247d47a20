# The grammar editor on ten times the synthetic errors, for a few minutes of a GPU.
extends: editor.yaml

model: {encoder_dropout: 0.1, filling_share: 0.3}

batch_tokens: 4096
accumulate: 1
workers: 2

stages:
  - name: pretrain
    mask_ratio: 0.03
    learning_rate: 1e-3
    warmup_steps: 60
    final_rate_share: 0.5
    data:
      - {text: "${paths.data}/text.txt", repeat: 2}
      - text: ${paths.data}/references.txt
      - pairs: ${paths.data}/train
  - name: finetune
    epochs: 3
    mask_ratio: 0.03
    learning_rate: 6e-4
    warmup_steps: 20
    data:
      - pairs: ${paths.data}/train
      - {text: "${paths.data}/references.txt", repeat: 0.15, noised: 0}

dev:
  every_steps: 100000
