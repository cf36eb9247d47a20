# S2A beside the plain encoder-decoder, with the same encoder, data and steps. `data` is the folder
# that stage 1 of the conll14 recipe writes.
paths:
  data: exp/conll14/data
  test: ${paths.data}/test/official-2014.combined

defaults:
  config: budgets/grammar.yaml
  set: {paths.data: "${paths.data}"}
  test: ${paths.test}

systems:
  - {name: seq2seq}
  - {name: s2a, set: {architecture: s2a}}
