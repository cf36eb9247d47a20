# The shipped model. `./run.sh --recipe shipped --data DIR` sets the paths and runs it.
paths:
  data: ???
  work: ???
output: ${paths.work}/corrector

architecture: bert_fastcorrect
model:
  base_model: google-bert/bert-base-chinese
  revision: 8f23c25b06e129b6c986331a13d8d025a92cf0ea
  rank: 32

# Sounds are confused as measured. The measured recognisers seldom drop or repeat a
# character, too seldom to learn from, so those rates are raised.
noise:
  profile: ${paths.work}/align/noise.json
  substitution_rate: 0.07
  deletion_rate: 0.006
  insertion_rate: 0.005
  repeat_share: 0.3

word_counts: ${paths.work}/words.tsv

batch_tokens: 512
accumulate: 2

stages:
  - name: pretrain
    mask_ratio: 0.15
    learning_rate: 6e-4
    warmup_steps: 80
    final_rate_share: 0.7
    data:
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 2}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.6, spoken: 0.7}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.35, spoken: 0.5}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.45, spoken: 0.4}
      - {text: "${paths.work}/text/laws_zh.txt", repeat: 0.04, spoken: 0.7}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.4, spoken: 0.5}
      - {text: "${paths.work}/text/crosswoz.txt", repeat: 0.12, spoken: 0.5}
      - {text: "${paths.work}/text/thchs30_train.txt", repeat: 2}
  - name: finetune
    mask_ratio: 0.15
    learning_rate: 4.2e-4
    warmup_steps: 30
    final_rate_share: 0.4
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 1, keep_correct: 0.5}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 2, keep_errors: 0.45}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 1, keep_correct: 0.7}
      - {pairs: "${paths.data}/asr/train/chat_weak", repeat: 1, keep_errors: 0.5}
      # Noised text stays in the mix, or punctuation and other subjects would be forgotten.
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.3, spoken: 0.7}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.35, spoken: 0.5}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.2, spoken: 0.3}
      - {text: "${paths.work}/text/laws_zh.txt", repeat: 0.025, spoken: 0.7}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.2, spoken: 0.5}
  - name: unmasked
    learning_rate: 2e-4
    warmup_steps: 30
    noise: {substitution_rate: 0.06, deletion_rate: 0.014, insertion_rate: 0.016, repeat_share: 0.7}
    data:
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 1, keep_correct: 0.7}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 0.6, keep_errors: 0.3}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 0.5}
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 0.4, noised: 0.7}
      # Mostly left correct: a model that has met only noisy prose suspects every rare name.
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.16, spoken: 0.2, noised: 0.2}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.16, spoken: 0.4, noised: 0.7}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.06, spoken: 0.4, noised: 0.4}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.1, spoken: 0.3, noised: 0.3}
  # Today's recognisers on talk: cues, fillers, jargon and Taiwanese usage.
  - name: speech
    mask_ratio: 0.12
    learning_rate: 2.5e-4
    warmup_steps: 20
    final_rate_share: 0.6
    noise: &modern
      substitution_rate: 0.06
      deletion_rate: 0.007
      insertion_rate: 0.007
      repeat_share: 0.8
      stutter_share: 0.25
      run_share: 0.3
      particle_share: 0.3
    data:
      - {text: "${paths.work}/text/taiwan_meetings.txt", repeat: 0.018, spoken: 0.2, cues: 0.55, disfluent: 0.25, noised: 0.75}
      - {text: "${paths.work}/text/round_tables.txt", repeat: 0.052, spoken: 0.2, cues: 0.55, disfluent: 0.15, noised: 0.75}
      - {text: "${paths.work}/text/talks.txt", repeat: 0.21, cues: 0.7, noised: 0.7}
      - {text: "${paths.work}/text/tv_dialogue.txt", repeat: 0.063, disfluent: 0.1, noised: 0.7}
      - {text: "${paths.work}/text/counselling.txt", repeat: 0.011, cues: 0.7, disfluent: 0.3, noised: 0.75}
      - {text: "${paths.work}/text/software.txt", repeat: 0.026, cues: 0.6, disfluent: 0.2, noised: 0.75}
      - {text: "${paths.work}/text/machine_learning.txt", repeat: 0.032, cues: 0.6, disfluent: 0.2, noised: 0.75}
      - {text: "${paths.work}/text/cooking.txt", repeat: 0.042, cues: 0.6, disfluent: 0.2, noised: 0.75}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.018, spoken: 0.3, cues: 0.4, noised: 0.8}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.0084, spoken: 0.3, cues: 0.4}
      - {text: "${paths.work}/text/crosswoz.txt", repeat: 0.011, cues: 0.7, noised: 0.5}
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 0.052}
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 0.073, keep_correct: 0.2}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 0.073, keep_errors: 0.4}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 0.021}
  - name: speech_unmasked
    learning_rate: 1.5e-4
    warmup_steps: 10
    noise: *modern
    data:
      - {text: "${paths.work}/text/taiwan_meetings.txt", repeat: 0.0047, spoken: 0.2, cues: 0.55, disfluent: 0.25, noised: 0.45}
      - {text: "${paths.work}/text/round_tables.txt", repeat: 0.014, spoken: 0.2, cues: 0.55, disfluent: 0.15, noised: 0.45}
      - {text: "${paths.work}/text/tv_dialogue.txt", repeat: 0.019, disfluent: 0.1, noised: 0.4}
      - {text: "${paths.work}/text/software.txt", repeat: 0.0055, cues: 0.6, disfluent: 0.2, noised: 0.4}
      - {text: "${paths.work}/text/cooking.txt", repeat: 0.0094, cues: 0.6, noised: 0.4}
      - {text: "${paths.work}/text/wikipedia_zh.txt", repeat: 0.0077, spoken: 0.2, cues: 0.3, noised: 0.4}
      - {text: "${paths.work}/text/tatoeba_zh.txt", repeat: 0.0055, spoken: 0.5, noised: 0.6}
      - {text: "${paths.work}/text/kdconv.txt", repeat: 0.0055, cues: 0.5, noised: 0.3}
      - {text: "${paths.work}/text/government_reports_zh.txt", repeat: 0.0037, spoken: 0.3, cues: 0.3, noised: 0.4}
      - {text: "${paths.work}/text/aishell1_train.txt", repeat: 0.024, noised: 0.7}
      - {pairs: "${paths.data}/asr/train/aishell1_conformer", repeat: 0.094, keep_correct: 0.4}
      - {pairs: "${paths.data}/asr/train/aishell1_dev_weak", repeat: 0.047, keep_errors: 0.3}
      - {pairs: "${paths.data}/asr/train/chat_accented", repeat: 0.019}

dev:
  every_steps: 5000
  sample_lines: 400
  # These choose the thresholds.
  pairs:
    - ${paths.data}/asr/dev/aishell1_wenet
    - ${paths.data}/asr/dev/aishell1_fastcorrect
    - ${paths.data}/asr/field/dev/aishell2
  max_harm: 0.012
  fit_rounds: 3
  hidden_units: 16
  # On dev, further passes for less likely candidates mend as many errors as they make.
  pruning_threshold: 0.125
  second_iteration: true
  # Proofreaders miss errors, and in right text no error at all is marked: see `overlooked`.
  fit_rescorer:
    - {pairs: "${paths.data}/asr/dev/aishell1_wenet", weight: 2}
    - {pairs: "${paths.data}/asr/dev/aishell1_fastcorrect", weight: 2}
    - {pairs: "${paths.data}/asr/dev/chat_accented", lines: 900, weight: 0.5}
    - {pairs: "${paths.data}/asr/field/dev/aishell2", weight: 1.5}
    - {pairs: "${paths.data}/asr/field/dev/commentary", overlooked: 0.2}
    - {pairs: "${paths.data}/asr/field/dev/earnings_tw", overlooked: 0.15}
    - {pairs: "${paths.data}/asr/field/dev/fleurs"}
    - {pairs: "${paths.data}/asr/field/dev/navigation", weight: 3}
    - {pairs: "${paths.data}/asr/field/dev/nursing"}
    - {pairs: "${paths.data}/asr/field/dev/commentary", documents: true, overlooked: 0.2}
    - {pairs: "${paths.data}/asr/field/dev/earnings_tw", documents: true, overlooked: 0.15}
    - {pairs: "${paths.data}/asr/field/dev/nursing", documents: true}
    - {pairs: "${paths.data}/asr/field/dev/aishell2", right_text: true, overlooked: 0.3}
    - {pairs: "${paths.data}/asr/field/dev/commentary", right_text: true, overlooked: 0.6}
    - {pairs: "${paths.data}/asr/field/dev/navigation", right_text: true, weight: 2, overlooked: 0.3}
    - {pairs: "${paths.data}/asr/field/dev/fleurs", right_text: true, weight: 0.3, overlooked: 0.3}
    - {pairs: "${paths.data}/asr/field/dev/earnings_tw", right_text: true, overlooked: 0.4}
    - {pairs: "${paths.data}/asr/field/dev/nursing", right_text: true, weight: 0.5, overlooked: 0.3}
    - {pairs: "${paths.data}/asr/field/dev/commentary", right_text: true, documents: true, overlooked: 0.6}
    - {pairs: "${paths.data}/asr/field/dev/nursing", right_text: true, documents: true, weight: 0.5, overlooked: 0.3}
    - {pairs: "${paths.data}/asr/field/dev/earnings_tw", right_text: true, documents: true, overlooked: 0.4}
    - {pairs: "${paths.work}/rescorer/right_cues", weight: 2.5, overlooked: 0.3}
    - {pairs: "${paths.work}/rescorer/variants", documents: true, weight: 0.5, overlooked: 0.6}
    - {pairs: "${paths.work}/rescorer/slips", weight: 1, verbatim: true}
    - {pairs: "${paths.work}/rescorer/terms_respelt", weight: 0.7}
    - {pairs: "${paths.work}/rescorer/terms_resized", weight: 0.5}
    - {pairs: "${paths.work}/rescorer/lists", weight: 0.7}
    - {pairs: "${paths.work}/rescorer/lists", nbest: 3, lines: 500, weight: 0.5}
    - {pairs: "${paths.work}/rescorer/lists", scores: false, lines: 700, weight: 0.5}
    - {pairs: "${paths.work}/rescorer/lists_unsorted", lines: 300, weight: 0.3}
    - {pairs: "${paths.work}/rescorer/terms_news", weight: 0.4}
    - {pairs: "${paths.work}/rescorer/terms_news_long_list", weight: 0.4}
    - {pairs: "${paths.work}/rescorer/terms_talk", weight: 0.4, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/terms_unsaid", weight: 1.5, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/terms_unsaid_names", weight: 0.5}
    - {pairs: "${paths.work}/rescorer/terms_ward", weight: 0.4}
    - {pairs: "${paths.work}/rescorer/terms_commands", weight: 0.4}
    - {pairs: "${paths.work}/rescorer/terms_short_list", weight: 0.4}
    - {pairs: "${paths.work}/rescorer/latin_zh_15"}
    - {pairs: "${paths.work}/rescorer/latin_zh_30"}
    - {pairs: "${paths.work}/rescorer/latin_zh_60"}
    - {pairs: "${paths.work}/rescorer/latin_zh_120"}
    - {pairs: "${paths.work}/rescorer/latin_zh_250"}
    - {pairs: "${paths.work}/rescorer/latin_zh_500"}
    - {pairs: "${paths.work}/rescorer/latin_en_15"}
    - {pairs: "${paths.work}/rescorer/latin_en_30"}
    - {pairs: "${paths.work}/rescorer/latin_en_60"}
    - {pairs: "${paths.work}/rescorer/latin_en_120"}
    - {pairs: "${paths.work}/rescorer/latin_en_250"}
    - {pairs: "${paths.work}/rescorer/latin_en_500"}
    - {pairs: "${paths.work}/rescorer/also_aishell2_llm", documents: true}
    - {pairs: "${paths.work}/rescorer/also_aishell2_llm_parts", documents: true}
    - {pairs: "${paths.work}/rescorer/also_commentary_script", documents: true}
    - {pairs: "${paths.work}/rescorer/also_commentary_reworded", documents: true}
    - {pairs: "${paths.work}/rescorer/also_commentary_draft", documents: true}
    - {pairs: "${paths.work}/rescorer/also_fleurs_2", documents: true}
    - {pairs: "${paths.work}/rescorer/also_fleurs_3", documents: true}
    - {pairs: "${paths.work}/rescorer/also_nursing_2", documents: true}
    - {pairs: "${paths.work}/rescorer/also_nursing_3", documents: true}
    - {pairs: "${paths.work}/rescorer/reference_related", documents: true, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/reference_related_later", documents: true, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/reference_unrelated", documents: true, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/reference_own_text", documents: true}
    - {pairs: "${paths.work}/rescorer/reference_slides", documents: true, weight: 0.5, overlooked: 0.2}
    - {pairs: "${paths.work}/rescorer/reference_earnings", documents: true, overlooked: 0.15}
    - {pairs: "${paths.work}/rescorer/reference_nursing", documents: true}

card: |
  Corrects Mandarin recogniser output. It is a rank-32 adapter, output heads, a lexicon and a rescorer for
  `google-bert/bert-base-chinese` (Apache-2.0), trained by `./run.sh --recipe shipped --data DIR`.

  ## Data

  `DIR` holds the files below. Text is a sentence a line; a pair folder has Kaldi-format `hyp` and
  `ref`. Origins are GitHub repositories. Sentences that match a dev or test reference were
  removed from the training data.

  | Under `DIR` | What | Origin | Licence |
  | --- | --- | --- | --- |
  | `corpus/aishell1_train.txt` | 21,254 AISHELL-1 training transcripts | microsoft/NeuralSpeech, DianboWork/CNERTA, QianZ423/kaldi-asr-aishell-sample | AISHELL-1: Apache-2.0 |
  | `corpus/wikipedia_zh.txt` | 43,876 Wikipedia sentences, simplified | ymcui/cmrc2018, DRCKnowledgeTeam/DRCD, UniversalDependencies/UD_Chinese-GSDSimp, XZJIsme/didide-BERT | CC BY-SA 3.0 and 4.0 |
  | `corpus/laws_zh.txt` | laws and regulations of the PRC | LawRefBook/Laws | public domain |
  | `corpus/government_reports_zh.txt` | State Council work reports, 1978 to 2025 | aldohemsn/chinese-political-corpora | public domain |
  | `corpus/tatoeba_zh.txt` | everyday sentences by Tatoeba's contributors | Roxaleen/hsk-annotated-corpus | CC BY 2.0 FR |
  | `corpus/kdconv.txt` | KdConv chats, dev and test | thu-coai/KdConv | Apache-2.0 |
  | `corpus/crosswoz.txt` | CrossWOZ dialogues, val and test | thu-coai/CrossWOZ | Apache-2.0 |
  | `corpus/thchs30_train.txt` | THCHS-30 training transcripts | audier/DeepSpeechRecognition | THCHS-30: Apache-2.0; repository: GPL-3.0 |
  | `corpus/taiwan_meetings.txt` | transcribed meetings and interviews | audreyt/transcript | CC0 |
  | `corpus/round_tables.txt` | transcribed round tables | hahahawu/VCSum | MIT |
  | `corpus/talks.txt` | verbatim talks | byteresearchcla/RealSI | CC BY 4.0 |
  | `corpus/tv_dialogue.txt` | colloquial lines | scutcyr/CPED | Apache-2.0 |
  | `corpus/counselling.txt` | chats written by ChatGPT | qiuhuachuan/smile | CC0 |
  | `corpus/software.txt`, `machine_learning.txt` | technical prose | Snailclimb/JavaGuide, d2l-ai/d2l-zh | Apache-2.0 |
  | `corpus/cooking.txt` | recipes | Anduin2017/HowToCook | Unlicense |
  | `asr/train/aishell1_conformer` | 14,829 pairs, a Conformer on AISHELL-1 training speech | microsoft/NeuralSpeech, `FastCorrect/data/werdur_data_aishell/valid.*` | MIT; AISHELL-1: Apache-2.0 |
  | `asr/train/aishell1_dev_weak` | 14,231 pairs, a weak recogniser on AISHELL-1 dev | huangzj421/ASR-Correction, `data/aishell1/dev.csv` | MIT; AISHELL-1: Apache-2.0 |
  | `asr/train/chat_weak` | 20,291 pairs, chat | same, `data/mandarin/dev.csv` | MIT; speech corpus not named |
  | `asr/train/chat_accented`, `asr/dev/chat_accented` | 37,807 and 3,000 pairs, accented chat, split by reference | same, `data/mandarin-accented/valid.csv` | MIT; speech corpus not named |
  | `asr/dev/aishell1_wenet`, `asr/test/aishell1_wenet` | WeNet on AISHELL-1 test, ten speakers each; not trained on | huismiling/wenet_trt8 | Apache-2.0 |
  | `asr/dev/aishell1_fastcorrect`, `asr/test/aishell1_fastcorrect` | the FastCorrect authors' Conformer on the same speakers; not trained on | whz-NJ/NeuralSpeech, `FastCorrect/eval_data/test/errors.tsv` | MIT; AISHELL-1: Apache-2.0 |
  | `asr/train/magicdata_weak` | a weak recogniser on MagicData dev; only scored, never trained on | huangzj421/ASR-Correction, `data/magicdata/dev.csv` | MIT; MagicData: CC BY-NC-ND 4.0 |
  | `asr/dev/aishell1_espnet2` | ESPnet2 10-best lists; only the rescorer is fitted on them | Amiannn/Dancer | none stated; AISHELL-1: Apache-2.0 |
  | `asr/field/dev`, `asr/field/test` | today's recognisers on six kinds of speech; only the rescorer is fitted, on dev | bedtimenews/bedtimenews-archive-contents, teamtee/LLM-ASR-Error-Correction, guide-inc-org/koedesk-stt-bench, xinyujia123/asr_llm_agent, Amiannn/espnet, cnlnpjhsy/CS382-Natural_Language_Processing | none stated, MIT (AISHELL-2: academic use) or CC BY 4.0 |
  | `corpus/ntrex_news_zh.txt` | translated news; only right text in the rescorer's fit | MicrosoftTranslator/NTREX | CC BY-SA 4.0 |
  | `terms/cnerta_train.tsv` | entities, as unrelated terms in the rescorer's fit | DianboWork/CNERTA | none stated |

  ## The lexicon

  Its 409,000 words and their frequencies are derived from the lists below, from jieba's dictionary
  (MIT), and from words counted in the text above and in `corpus/not_for_training` (CCTV's news,
  AliMeeting and WenetSpeech, which serve for nothing else). Since two of the lists are CC BY-SA 4.0,
  so is the lexicon, which is the `lexicon.*` tensors of `model.safetensors`.

  | Under `DIR/lexicon` | Origin | Licence |
  | --- | --- | --- |
  | `wordfreq_zh.tsv` | the wordfreq package, by Robyn Speer | CC BY-SA 4.0 |
  | `cc_cedict.txt` | CC-CEDICT, published by MDBG | CC BY-SA 4.0 |
  | `thuocl.tsv` | thunlp/THUOCL | MIT |
  | `rime_pinyin_simp.tsv` | rime/rime-pinyin-simp | Apache-2.0 |
  | `idioms.txt` | wainshine/Chinese-Names-Corpus | Apache-2.0 |
  | `places_prc.tsv` | modood/Administrative-divisions-of-China | WTFPL |

  The readings come from pypinyin (MIT). AISHELL-1 is by Hui Bu, Jiayu Du, Xingyu Na, Bengu Wu and
  Hao Zheng. The model has seen the text of AISHELL-1's own dev set, so do not score it there.
