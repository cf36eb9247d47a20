# Two narrow layers a side, on text like the test's.
extends: scratch.yaml

model: {vocabulary_size: 5000, layers: 2, width: 192, feed_forward: 512, heads: 4, dropout: 0}

batch_tokens: 1024
workers: 0

stages:
  - name: pretrain
    epochs: 9
    mask_ratio: 0.15
    learning_rate: 1.5e-3
    warmup_steps: 200
    final_rate_share: 0.2
    data:
      - text: ${paths.work}/text/aishell1_train.txt
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.1, spoken: 1}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 3e-4
    warmup_steps: 20
    final_rate_share: 0.5
    data:
      - pairs: ${paths.train}
  - name: unmasked
    learning_rate: 1e-4
    warmup_steps: 10
    data:
      - pairs: ${paths.train}
