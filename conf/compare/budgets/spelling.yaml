# What every speller of a comparison trains on: about 65,000 characters.
paths:
  data: ???
  sound_alikes: ???
  look_alikes: ???
output: exp/compare

task: spelling
architecture: bert_speller

noise:
  substitution_rate: 0.06
  sound_alikes: ["${paths.sound_alikes}"]
  look_alikes: ["${paths.look_alikes}"]
  habits: ["${paths.data}/train"]

batch_tokens: 384

stages:
  - name: pretrain
    mask_ratio: 0.2
    learning_rate: 7e-4
    warmup_steps: 10
    final_rate_share: 0.7
    data:
      - {text: "${paths.data}/references.txt", repeat: 0.11}
  - name: finetune
    mask_ratio: 0.2
    learning_rate: 5e-4
    warmup_steps: 8
    final_rate_share: 0.5
    data:
      - {pairs: "${paths.data}/train", repeat: 0.09}
  - name: unmasked
    learning_rate: 2.5e-4
    warmup_steps: 8
    data:
      - {pairs: "${paths.data}/train", repeat: 0.06}

dev:
  pairs: ${paths.data}/dev
  sample_lines: 10
  final_lines: 300
  max_harm: 1
  fit_rescorer: true
