# What every ASR system of a comparison trains on: about 130,000 tokens.
paths:
  data: ???
  # The share of error-free pairs that is used.
  keep_correct: 0.35
output: exp/compare

architecture: bert_fastcorrect

batch_tokens: 384

stages:
  - name: pretrain
    mask_ratio: 0.15
    learning_rate: 7e-4
    warmup_steps: 15
    final_rate_share: 0.7
    noise: {substitution_rate: 0.08, deletion_rate: 0.003, insertion_rate: 0.003}
    data:
      - {text: "${paths.data}/corpus/aishell1_train.txt", repeat: 0.2}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 4e-4
    warmup_steps: 10
    final_rate_share: 0.5
    data:
      - pairs: ${paths.data}/asr/train/aishell1_conformer
        repeat: 0.3
        keep_correct: ${paths.keep_correct}
  - name: unmasked
    learning_rate: 2e-4
    warmup_steps: 10
    data:
      - pairs: ${paths.data}/asr/train/aishell1_conformer
        repeat: 0.2
        keep_correct: ${paths.keep_correct}

dev:
  pairs: ${paths.data}/asr/dev/aishell1_wenet
  sample_lines: 50
  final_lines: 1200
  max_harm: 0.02
