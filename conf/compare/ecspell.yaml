# The BERT speller without and with MaskCorrect, for several epochs on one domain of ECSpell
# (github.com/Aopolin-Lv/ECSpell). Each path is a .tsv of source and correction.
paths:
  train: ???
  test: ???

split:
  train: ${paths.train}
  test: ${paths.test}

defaults:
  config: budgets/ecspell.yaml
  seeds: [0, 1, 2]

systems:
  - {name: bert-p0, set: {mask_ratio: 0}}
  - {name: bert, against: bert-p0}
