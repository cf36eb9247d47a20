# The BERT speller + MaskCorrect as published. It needs a GPU, about five million sentences of
# --text, and the 271,329 generated pairs of Wang and others among --train.
extends: bert.yaml

model: {rank: 0, head: new, encoder_dropout: 0.1}

noise:
  substitution_rate: 0.15
  habits: []

# 128 sentences a step, and 1,024 in pre-training.
batch_tokens: 6000
accumulate: 1
longest_line: 128

stages:
  - name: pretrain
    epochs: 9
    accumulate: 8
    mask_ratio: 0.2
    learning_rate: 1e-4
    data:
      - text: ${paths.data}/text.txt
  - name: finetune
    epochs: 4
    mask_ratio: 0.2
    learning_rate: 1e-4
    data:
      - {pairs: "${paths.data}/train", max_length: 100}
  - name: unmasked
    epochs: 3
    learning_rate: 1e-4
    data:
      - {pairs: "${paths.data}/train", max_length: 100}
