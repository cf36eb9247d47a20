# The grammar editor on synthetic errors and then the CGED pairs. It trains on a CPU.
paths:
  data: ???
output: exp/cged/corrector

task: grammar
architecture: editor
model:
  longest_swap: 12

# Rates per word, on top of the errors that are made again from the training pairs.
noise:
  substitution_rate: 0.018
  deletion_rate: 0.012
  insertion_rate: 0.006
  habits: ["${paths.data}/train"]

batch_tokens: 512
accumulate: 2
longest_line: 80

stages:
  - name: pretrain
    mask_ratio: 0.03
    learning_rate: 7e-4
    warmup_steps: 40
    final_rate_share: 0.7
    data:
      - text: ${paths.data}/text.txt
      - text: ${paths.data}/references.txt
  - name: finetune
    epochs: 2
    learning_rate: 5e-4
    warmup_steps: 20
    data:
      - pairs: ${paths.data}/train

dev:
  pairs: ${paths.data}/dev
  every_steps: 2000
  sample_lines: 300
  final_lines: 2000
  max_harm: 0.28
  fit_rescorer: true
