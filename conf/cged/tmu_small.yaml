# The TMU system for a CPU: an adapter, a small decoder that can copy, and one pass over the data.
extends: tmu.yaml

model:
  base_model: google-bert/bert-base-chinese
  rank: 32
  encoder_dropout: 0
  layers: 2
  width: 256
  feed_forward: 1024
  heads: 4
  pre_norm: true
  dropout: 0
  pointer: true
  beam: 1

batch_tokens: 384
longest_line: 80

stages:
  - name: pretrain
    learning_rate: 7e-4
    warmup_steps: 10
    data:
      - {pairs: "${paths.data}/nlpcc/train", keep_correct: 0, max_distance: 15, max_length: 64}
    dev: ${paths.data}/nlpcc/dev
  - name: finetune
    learning_rate: 7e-4
    warmup_steps: 15
    data:
      - pairs: ${paths.data}/cged/train
    dev: ${paths.data}/cged/dev

dev:
  every_steps: 400
  sample_lines: 100
  final_lines: 500
