# The shipped pinyin-aware model, taught the shapes of characters and then learners' misspellings.
paths:
  data: ???
  sound_alikes: ???
  look_alikes: ???
output: exp/sighan/corrector

task: spelling
architecture: bert_fastcorrect
start_from: zh

noise:
  substitution_rate: 0.035
  sound_alikes: ${paths.sound_alikes}
  look_alikes: ${paths.look_alikes}
  habits: ["${paths.data}/train"]

batch_tokens: 512
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.1
    learning_rate: 5e-4
    warmup_steps: 30
    final_rate_share: 0.7
    data:
      - text: ${paths.data}/text.txt
      - text: ${paths.data}/references.txt
  - name: finetune
    mask_ratio: 0.1
    learning_rate: 4e-4
    warmup_steps: 20
    final_rate_share: 0.5
    data:
      - pairs: ${paths.data}/train
  - name: unmasked
    learning_rate: 2e-4
    warmup_steps: 10
    data:
      - pairs: ${paths.data}/train

dev:
  pairs: ${paths.data}/dev
  sample_lines: 200
  max_harm: 1
  fit_rescorer: true
  # Learners misspell far more than recognisers, so less likely candidates are worth a pass.
  pruning_threshold: 0.03
  fit_rounds: 2
