# The published FastCorrect + MaskCorrect, from scratch. It needs a GPU and a great deal of text:
# the publication pre-trains on 400M sentences. `paths` is as in bert.yaml.
paths:
  train: ???
  dev: ???
  text: []
  pseudo: []
  noise: null
output: exp/fastcorrect

architecture: fastcorrect
model:
  vocabulary_size: 40000
  layers: 6
  width: 512
  feed_forward: 2048
  heads: 8
  dropout: 0.3

noise:
  profile: ${paths.noise}

batch_tokens: 12000
accumulate: 4
longest_line: 128

stages:
  - name: pretrain
    epochs: 30
    mask_ratio: 0.15
    learning_rate: 5e-4
    warmup_steps: 4000
    decay: inverse_sqrt
    data:
      - text: ${paths.text}
      - pairs: ${paths.pseudo}
  - name: finetune
    epochs: 30
    mask_ratio: 0.15
    learning_rate: 5e-4
    warmup_steps: 4000
    decay: inverse_sqrt
    data:
      - pairs: ${paths.train}
  - name: unmasked
    epochs: 3
    learning_rate: 1e-4
    data:
      - pairs: ${paths.train}

dev:
  pairs: ${paths.dev}
  every_steps: 500
  sample_lines: 5000
