# Transformer-big + MaskCorrect as published, from scratch. It needs a GPU and the BEA-2019 sets.
paths:
  data: ???
output: exp/conll14/corrector

task: grammar
lang: en
architecture: transformer
model:
  vocabulary_size: 32000
  subwords: bpe
  layers: 6
  width: 1024
  feed_forward: 4096
  heads: 16
  dropout: 0.3
  pointer: false
  beam: 5

batch_tokens: 4096
accumulate: 8
longest_line: 200

stages:
  # The recipe's first training stage has this name; it reads real pairs only.
  - name: pretrain
    epochs: 30
    mask_ratio: 0.2
    learning_rate: 5e-4
    warmup_steps: 4000
    decay: inverse_sqrt
    data:
      - pairs: ${paths.data}/train
  - name: unmasked
    epochs: 2
    learning_rate: 1e-4
    data:
      - pairs: ${paths.data}/train

dev:
  pairs: ${paths.data}/dev
  every_steps: 1000
  sample_lines: 1400
  max_harm: 1
