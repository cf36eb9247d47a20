# FastCorrect with no masks of its own: its masked pass is neither trained nor used to rescore.
extends: pairs.yaml

architecture: bert_fastcorrect
model: {decoder_share: 0}

dev:
  final_lines: 2000
  fit_rescorer: true
  pruning_threshold: 1
  second_iteration: false
