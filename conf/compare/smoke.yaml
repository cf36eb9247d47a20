# Every system for a few steps, on the sentences in examples/compare. The figures mean nothing.
paths:
  here:
  data: ${paths.here}/../../examples/compare

defaults:
  config: budgets/smoke.yaml
  set: {paths.data: "${paths.data}"}
  test: ${paths.data}/test

systems:
  - {name: smoke-fastcorrect-p0, set: {mask_ratio: 0}, curves: {mask ratio: 0}}
  - {name: smoke-fastcorrect, against: smoke-fastcorrect-p0, curves: {mask ratio: 0.15}}
  - {name: smoke-ar, set: {architecture: bert_transformer}}
  - {name: smoke-levenshtein-1, set: {architecture: levenshtein, model.decoding.iterations: 1}}
  - name: smoke-levenshtein-3
    set: {architecture: levenshtein, model.decoding.iterations: 3}
    trained_as: smoke-levenshtein-1
  - {name: smoke-felix, set: {architecture: felix}}
  - {name: smoke-bert-speller, set: {architecture: bert_speller, task: spelling}}
  - {name: smoke-soft-masked, set: {architecture: soft_masked_bert, task: spelling}}
  - {name: smoke-faspell, set: {architecture: faspell, task: spelling}}
  - {name: smoke-spellgcn, set: {architecture: spell_gcn, task: spelling}}
  - {name: smoke-editor, set: {architecture: editor, task: grammar}}
  - {name: smoke-seq2seq, set: {architecture: seq2seq, task: grammar}}
  - {name: smoke-s2a, set: {architecture: s2a, task: grammar}}
