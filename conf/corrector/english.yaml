# A small autoregressive corrector for English, from scratch. Its pointer lets it start by copying,
# so it trains on a CPU and on little data.
extends: bert.yaml
output: exp/english

lang: en
architecture: transformer
model:
  vocabulary_size: 4000
  layers: 2
  width: 256
  feed_forward: 1024
  heads: 4
  pre_norm: true
  dropout: 0.1
  label_smoothing: 0.0
