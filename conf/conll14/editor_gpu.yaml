# The grammar editor on ten times the synthetic errors, for a few minutes of a GPU.
extends: editor.yaml

model: {encoder_dropout: 0.1, filling_share: 0.2}

batch_tokens: 4096
accumulate: 1
workers: 2

stages:
  - name: pretrain
    epochs: 7
    mask_ratio: 0.02
    learning_rate: 1e-3
    warmup_steps: 60
    final_rate_share: 0.3
    data:
      - text: ${paths.data}/text.txt
      - text: ${paths.data}/references.txt
  - name: finetune
    epochs: 3
    learning_rate: 3e-4
    warmup_steps: 20
    noise: {substitution_rate: 0.1}
    data:
      - {pairs: "${paths.data}/train", keep_correct: 0.1, max_distance: 12}
      - {text: "${paths.data}/references.txt", repeat: 0.6}

dev:
  every_steps: 100000
