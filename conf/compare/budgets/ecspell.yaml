# Six epochs on a small set, which a model without masking learns by heart.
paths:
  train: ???
  dev: ???
output: exp/compare

task: spelling
architecture: bert_speller

batch_tokens: 384
longest_line: 128

stages:
  - name: finetune
    epochs: 5
    mask_ratio: 0.2
    learning_rate: 5e-4
    warmup_steps: 20
    data:
      - pairs: ${paths.train}
  # As the method asks, since correcting never sees a mask.
  - name: unmasked
    learning_rate: 1e-4
    warmup_steps: 10
    data:
      - pairs: ${paths.train}

dev:
  pairs: ${paths.dev}
  every_steps: 100000
  sample_lines: 10
  max_harm: 1
