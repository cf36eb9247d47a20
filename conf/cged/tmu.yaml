# The TMU system as published; it needs a GPU. Run it with --seeds 4 for the ensemble.
paths:
  data: ???
output: exp/cged/corrector

task: grammar
architecture: seq2seq
model:
  # Its hub copy may lack model.safetensors; then save one and pass --base-model.
  base_model: hfl/chinese-roberta-wwm-ext
  rank: 0
  encoder_dropout: 0.1
  layers: 12
  width: 768
  feed_forward: 3072
  heads: 12
  pre_norm: false
  dropout: 0.1
  pointer: false
  beam: 5

# About 32 sentences.
batch_tokens: 1024
longest_line: 128

stages:
  - name: pretrain
    epochs: 20
    learning_rate: 3e-5
    final_rate_share: 1
    data:
      - {pairs: "${paths.data}/nlpcc/train", keep_correct: 0, max_distance: 15, max_length: 64}
    dev: ${paths.data}/nlpcc/dev
  - name: finetune
    epochs: 20
    learning_rate: 3e-5
    final_rate_share: 1
    data:
      - pairs: ${paths.data}/cged/train
    dev: ${paths.data}/cged/dev

dev:
  pairs: ${paths.data}/dev
  choose_by: loss
  # About one epoch of the second stage.
  every_steps: 1600
  sample_lines: 5000
  max_harm: 0.3
