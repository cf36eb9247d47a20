#!/usr/bin/env bash
# Rebuild this folder with real fairseq: make.sh FAIRSEQ_ENVIRONMENT
# Unlike the benchmark's model, this one is post-norm and has two dictionaries.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$1/bin" && pwd)
export TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1
cd "$(mktemp -d)"
PYTHONPATH=$here/.. python -c "import pathlib, toy; toy.write_corpus(pathlib.Path())"
for set in train test; do python -m asrfix align "$set" --fairseq -o "$set"; done
echo "老 师 今 天 喝 茶" | tee -a test/train.src >>test/train.tgt

"$bin/fairseq-preprocess" -s src -t tgt --trainpref train/train --validpref train/train \
  --testpref test/train --destdir data
sizes=()
for side in encoder decoder; do
  sizes+=("--$side-embed-dim" 16 "--$side-ffn-embed-dim" 24 "--$side-attention-heads" 2)
done
"$bin/fairseq-train" data --cpu --arch transformer "${sizes[@]}" --encoder-layers 1 \
  --decoder-layers 2 --activation-fn gelu --dropout 0 --optimizer adam --lr 0.01 --max-tokens 300 \
  --max-update 130 --num-workers 0 --no-epoch-checkpoints
"$bin/fairseq-generate" data --cpu --beam 1 --path checkpoints/checkpoint_last.pt |
  grep '^H-' | sort -V | cut -f 3 >"$here/generated.txt"
cp checkpoints/checkpoint_last.pt data/dict.*.txt test/train.src "$here"
