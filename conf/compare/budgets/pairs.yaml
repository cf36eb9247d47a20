# Several epochs of real pairs and nothing else, as in the MaskCorrect paper's fine-tuning.
paths:
  data: ???
  pairs: ${paths.data}/asr/train/aishell1_conformer
  # The share of error-free pairs that is used.
  keep_correct: 1
output: exp/compare

architecture: bert_transformer

batch_tokens: 4096

stages:
  - name: finetune
    epochs: 8
    mask_ratio: 0.15
    learning_rate: 1e-3
    warmup_steps: 20
    final_rate_share: 0.3
    data: &pairs
      - {pairs: "${paths.pairs}", keep_correct: "${paths.keep_correct}"}
  - name: unmasked
    learning_rate: 2e-4
    warmup_steps: 10
    data: *pairs

dev:
  pairs: ${paths.data}/asr/dev/aishell1_wenet
  every_steps: 100000
  sample_lines: 10
  max_harm: 0.02
  precision: mixed
