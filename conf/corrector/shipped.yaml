# The shipped model. `./run.sh --recipe shipped --data DIR` sets the paths and runs it.
paths:
  data: ???
  work: ???
output: ${paths.work}/corrector

architecture: bert_fastcorrect
model:
  base_model: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  rank: 32

# Sounds are confused as measured. The measured recognisers seldom drop or repeat a
# character, too seldom to learn from, so those rates are raised.
noise:
  profile: ${paths.work}/align/noise.json
  substitution_rate: 0.07
  deletion_rate: 0.006
  insertion_rate: 0.005
  repeat_share: 0.3

batch_tokens: 512
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.15
    learning_rate: 6e-4
    warmup_steps: 80
    final_rate_share: 0.7
    data:
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 2}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.6, spoken: 0.7}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.35, spoken: 0.5}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.45, spoken: 0.4}
      - {text: "${paths.work}/text/laws_zh.txt", repeat: 0.04, spoken: 0.7}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.4, spoken: 0.5}
      - {text: "${paths.work}/text/crosswoz.txt", repeat: 0.12, spoken: 0.5}
      - {text: "${paths.work}/text/thchs30_train.txt", repeat: 2}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 4.2e-4
    warmup_steps: 30
    final_rate_share: 0.4
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 1, keep_correct: 0.5}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 2, keep_errors: 0.45}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 1, keep_correct: 0.7}
      - {pairs: "${paths.data}/asr/train/chat_weak", repeat: 1, keep_errors: 0.5}
      # Noised text stays in the mix, or punctuation and other subjects would be forgotten.
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.3, spoken: 0.7}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.35, spoken: 0.5}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.2, spoken: 0.3}
      - {text: "${paths.work}/text/laws_zh.txt", repeat: 0.025, spoken: 0.7}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.2, spoken: 0.5}
  - name: unmasked
    learning_rate: 1.7e-4
    warmup_steps: 30
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 1, keep_correct: 0.7}

dev:
  every_steps: 5000
  sample_lines: 400
  pairs:
    - ${paths.data}/asr/dev/aishell1_wenet
    - ${paths.data}/asr/dev/aishell1_fastcorrect
    - ${paths.data}/asr/dev/chat_accented
    - ${paths.work}/clean
