# The grammar editor on RoBERTa, mostly on synthetic errors. It trains on a CPU.
paths:
  data: ???
output: exp/conll14/corrector

task: grammar
lang: en
architecture: editor
model:
  base_model: FacebookAI/roberta-base
  filling_share: 0.12

# Only the sum of the rates counts: about that share of words is changed.
noise: {substitution_rate: 0.14, deletion_rate: 0, insertion_rate: 0}

batch_tokens: 448
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.02
    learning_rate: 7e-4
    warmup_steps: 40
    final_rate_share: 0.4
    data:
      - text: ${paths.data}/text.txt
      - text: ${paths.data}/references.txt
  - name: finetune
    learning_rate: 2.8e-4
    warmup_steps: 20
    noise: {substitution_rate: 0.1}
    data:
      - {pairs: "${paths.data}/train", keep_correct: 0.1, max_distance: 12}
      - {text: "${paths.data}/references.txt", repeat: 0.6}

dev:
  pairs: ${paths.data}/dev
  every_steps: 2000
  sample_lines: 400
  max_harm: 1
  fit_rescorer: true
