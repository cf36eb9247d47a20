# ESPnet's joint CTC and attention search, with n-best lists.
beam_size: 10
nbest: 10
ctc_weight: 0.4
