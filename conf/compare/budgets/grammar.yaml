# What every English grammar system of a comparison trains on: about 60,000 words.
paths:
  data: ???
output: exp/compare

task: grammar
lang: en
architecture: seq2seq
model:
  base_model: FacebookAI/roberta-base

noise: {substitution_rate: 0.16, deletion_rate: 0, insertion_rate: 0}

batch_tokens: 320

stages:
  - name: pretrain
    learning_rate: 8e-4
    warmup_steps: 15
    data:
      - {text: "${paths.data}/references.txt", repeat: 0.22}
      - {pairs: "${paths.data}/train", repeat: 0.15, keep_correct: 0.05, max_distance: 8}

dev:
  pairs: ${paths.data}/dev
  sample_lines: 10
  final_lines: 200
  max_harm: 1
