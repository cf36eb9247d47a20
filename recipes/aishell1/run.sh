#!/usr/bin/env bash
# The published pipeline on AISHELL-1. The recogniser needs GPUs.
#
#   ./run.sh --recipe aishell1 [--corpus DIR] [--encoder scratch] [--corrector ar]
#
#   --corpus PATH       data_aishell, unpacked or not, in place of the 15 GB download
#   --downloads DIR     where downloads go (default: downloads)
#   --url URL, --md5 SUM
#                       another mirror of data_aishell.tgz, and the checksum to expect
#   --wikipedia-url URL another mirror of the zhwiki dumps, which serve if there is no --text
#
recipe=aishell1
# shellcheck source=recipes/audio.sh
source "$(dirname "$0")/../audio.sh"

corpus='' downloads=$root/downloads copies=5
url=https://www.openslr.org/resources/33/data_aishell.tgz md5=2f494334227864a8a8fec932999db9d8
wikipedia_url=https://dumps.wikimedia.org/zhwiki
own_options+=(--corpus --downloads --url --md5 --wikipedia-url)
parse_options "$@"
unused "here; for your own data, give --recipe custom" --train --dev --test
[[ ! $corpus ]] || unused "with --corpus" --url --md5
! was_given --text || unused "with --text" --wikipedia-url
[[ ! $corpus || -e $corpus ]] || ! runs 0 || fail "$corpus: no such file"
train=("$exp/corpus/train") dev=("$exp/corpus/dev") test=("$exp/corpus/test")
dump=
[[ $pretrain == true ]] && ((${#text[@]} == 0)) && dump=$downloads/zhwiki.xml.bz2

fetch() {
  local archive=$downloads/data_aishell.tgz
  [[ $corpus ]] || python "$root/local/download.py" "$url" "$md5" "$archive" || return
  python "$root/local/aishell1.py" unpack "${corpus:-$archive}" "$exp/corpus" || return
  [[ ! $dump ]] || python "$root/local/wikipedia.py" download "$wikipedia_url" "$dump"
}

list_and_prepare() { python "$root/local/aishell1.py" list "$exp/corpus" && prepare_audio; }

clean_and_noise() {
  python "$root/local/wikipedia.py" clean "$dump" "$exp/text/wikipedia.txt" \
    --exclude "$exp"/data/{dev,test}/text && noise_text text "$exp/text/wikipedia.txt"
}

set_up_espnet
run_stage 0 "fetch the corpus" "$exp/corpus" --from "${corpus:-$root/local/aishell1.py}" -- \
  with "$corpus $md5 $dump" fetch
data_stage "$exp/corpus" -- list_and_prepare
recognise
align_pairs
if [[ $dump ]]; then
  run_stage 5 "pseudo data" "$exp/pseudo" --from "$exp/align/noise.json" "$dump" -- \
    with "$copies $seed" clean_and_noise
else
  make_pseudo_data
fi
train_and_score
