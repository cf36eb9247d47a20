# The spellers of the MaskCorrect paper, each with the same encoder, data and steps. `data` is the
# folder that stage 1 of the sighan recipe writes.
paths:
  data: exp/sighan/data
  sound_alikes: ???
  look_alikes: ???
  test: ${paths.data}/test/test15

defaults:
  config: budgets/spelling.yaml
  set:
    paths.data: ${paths.data}
    paths.sound_alikes: ${paths.sound_alikes}
    paths.look_alikes: ${paths.look_alikes}
  test: ${paths.test}

systems:
  - {name: faspell, set: {architecture: faspell}}
  - {name: spellgcn, set: {architecture: spell_gcn, mask_ratio: 0}}
  - {name: soft-masked-p0, set: {architecture: soft_masked_bert, mask_ratio: 0}}
  - {name: soft-masked, set: {architecture: soft_masked_bert}, against: soft-masked-p0}
  - {name: bert-p0, set: {mask_ratio: 0}, curves: {speller mask ratio: 0}}
  - {name: bert, against: bert-p0, curves: {speller mask ratio: 0.2}}
  - {name: bert-p0.5, set: {mask_ratio: 0.5}, against: bert-p0, curves: {speller mask ratio: 0.5}}
