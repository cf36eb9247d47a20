# The rescorer of the shipped English model. Its language model is used as it was pretrained.
#
#   python local/prepare_english_sets.py DATA SETS
#   python local/prepare_latin_sets.py DATA SETS
#   python local/prepare_transcript_sets.py DATA SETS
#   asrfix fit --model en --config conf/fit/english.yaml -o MODEL \
#       --set paths.data=DATA --set paths.sets=SETS
paths:
  data: ???
  sets: ???
  clean: ${paths.data}/asr/train/librispeech_dev_clean
  other: ${paths.data}/asr/train/librispeech_dev_other

dev:
  pairs:
    - ${paths.clean}
    - ${paths.sets}/english_field
  final_lines: 1000
  max_harm: 0.01
  fit_rescorer:
    - {pairs: "${paths.clean}", lines: 900}
    - {pairs: "${paths.other}", lines: 250}
    - {pairs: "${paths.clean}", lines: 300, scores: false}
    - {pairs: "${paths.clean}", lines: 300, nbest: 3}
    - {pairs: "${paths.clean}", lines: 1800, nbest: 1}
    - {pairs: "${paths.other}", lines: 250, nbest: 1}
    - {pairs: "${paths.clean}", lines: 600, right_text: true}
    - {pairs: "${paths.sets}/english_field", lines: 2000}
    - {pairs: "${paths.sets}/english_field", lines: 600, right_text: true}
    - {pairs: "${paths.sets}/english_wikipedia", lines: 1000}
    - {pairs: "${paths.sets}/also_earnings21_2", documents: true}
    - {pairs: "${paths.sets}/also_earnings21_3", documents: true}
    - {pairs: "${paths.sets}/also_earnings21_script", documents: true}
    - {pairs: "${paths.sets}/also_primock_2", documents: true}
    - {pairs: "${paths.sets}/also_primock_3", documents: true}
    - {pairs: "${paths.sets}/latin_en_15"}
    - {pairs: "${paths.sets}/latin_en_30"}
    - {pairs: "${paths.sets}/latin_en_60"}
    - {pairs: "${paths.sets}/latin_en_120"}
    - {pairs: "${paths.sets}/latin_en_250"}
    - {pairs: "${paths.sets}/latin_en_500"}
