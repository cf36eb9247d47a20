# A narrow search, for the synthetic recipe. The tiny decoder knows less than CTC does.
beam_size: 3
nbest: 3
ctc_weight: 0.8
