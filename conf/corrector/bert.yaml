# FastCorrect + MaskCorrect on a pretrained encoder. It trains on a CPU.
#
#   asrfix train conf/corrector/bert.yaml paths.text=FILE paths.train=DIR paths.dev=DIR
paths:
  train: ???
  dev: ???
  # Pre-training takes clean text to noise on the fly, pair folders from `asrfix noise`, or both.
  text: []
  pseudo: []
  # The noise.json of `asrfix align`; without it, FastCorrect's fixed rates.
  noise: null
output: exp/bert

architecture: bert_fastcorrect
model:
  base_model: google-bert/bert-base-chinese
  rank: 32

noise:
  profile: ${paths.noise}

batch_tokens: 512
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.15
    learning_rate: 7e-4
    final_rate_share: 0.7
    data:
      - text: ${paths.text}
      - pairs: ${paths.pseudo}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 5e-4
    final_rate_share: 0.4
    data:
      - pairs: ${paths.train}
  - name: unmasked
    learning_rate: 2e-4
    warmup_steps: 20
    data:
      - pairs: ${paths.train}

dev:
  pairs: ${paths.dev}
  every_steps: 500
  fit_rescorer: true
