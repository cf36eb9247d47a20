# The autoregressive corrector on the shipped model's encoder and data:
#
#   ./run.sh --recipe shipped --data DIR --corrector ar --exp exp/shipped_ar
paths:
  data: ???
  work: ???
output: ${paths.work}/corrector

architecture: bert_transformer
start_from: zh

noise:
  profile: ${paths.work}/align/noise.json
  substitution_rate: 0.06
  deletion_rate: 0.002
  insertion_rate: 0.003
  repeat_share: 0.5

batch_tokens: 512
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.15
    learning_rate: 2.5e-4
    final_rate_share: 0.7
    data:
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 0.5}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.08, spoken: 0.7}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.04, spoken: 0.5}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 1.8e-4
    warmup_steps: 20
    final_rate_share: 0.6
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 0.5, keep_correct: 0.3}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 0.5, keep_errors: 0.3}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 0.1}
  - name: unmasked
    learning_rate: 1.2e-4
    warmup_steps: 20
    average_last: 3
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 1, keep_correct: 0.6}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 0.4, keep_errors: 0.3}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 0.1}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.03, spoken: 0.2, noised: 0.2}

dev:
  every_steps: 120
  sample_lines: 1000
  max_harm: 0.02
  pairs:
    - ${paths.data}/asr/dev/aishell1_wenet
