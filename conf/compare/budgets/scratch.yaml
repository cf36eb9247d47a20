# The published 6+6 layers from scratch, on the little text at hand: minutes of a GPU.
extends: ../../corrector/fastcorrect.yaml
paths:
  data: ???
  # What `./run.sh --recipe shipped --stop-stage 5` leaves: shuffled text, and the measured noise.
  work: ???
  train: ${paths.data}/asr/train/aishell1_conformer
  dev: ${paths.data}/asr/dev/aishell1_wenet
  noise: ${paths.work}/align/noise.json

# So little text teaches few pieces longer than a character.
model: {vocabulary_size: 8000, dropout: 0.1}

noise: {substitution_rate: 0.08, deletion_rate: 0.003, insertion_rate: 0.003}

batch_tokens: 8192
accumulate: 1
longest_line: 64
workers: 1

stages:
  - name: pretrain
    epochs: 4
    mask_ratio: 0.15
    learning_rate: 5e-4
    warmup_steps: 400
    final_rate_share: 0.2
    data:
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 3}
      - {text: "${paths.work}/text/government_reports_zh.txt", spoken: 1}
      - {text: "${paths.work}/text/wikipedia_zh.txt", spoken: 1}
      - {text: "${paths.work}/text/round_tables.txt", spoken: 1}
      - {text: "${paths.work}/text/laws_zh.txt", repeat: 0.1, spoken: 1}
      - {text: "${paths.work}/text/kdconv.txt", spoken: 1}
  - name: finetune
    epochs: 3
    mask_ratio: 0.15
    learning_rate: 1e-4
    warmup_steps: 20
    final_rate_share: 0.5
    data:
      - pairs: ${paths.train}
  - name: unmasked
    learning_rate: 5e-5
    warmup_steps: 10
    data:
      - pairs: ${paths.train}

dev:
  every_steps: 100000
  sample_lines: 300
  max_harm: 0.02
  precision: fp32
