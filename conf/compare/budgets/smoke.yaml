# A few steps: enough to see that a system runs, not for it to learn.
paths:
  data: ???
output: exp/compare

architecture: bert_fastcorrect

noise:
  sound_alikes: ["${paths.data}/sound_alikes.txt"]
  look_alikes: ["${paths.data}/look_alikes.txt"]

batch_tokens: 128

stages:
  - name: pretrain
    mask_ratio: 0.15
    warmup_steps: 2
    data:
      - text: ${paths.data}/clean.txt

dev:
  pairs: ${paths.data}/dev
  sample_lines: 2
  max_harm: 1
