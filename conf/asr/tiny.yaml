# A Conformer with CTC and attention that learns the synthetic recipe's speech on a CPU.
frontend_conf: {fs: 8000, n_fft: 256, win_length: 256, hop_length: 128, n_mels: 32}

encoder: conformer
encoder_conf:
  input_layer: conv2d
  output_size: 64
  attention_heads: 2
  linear_units: 256
  num_blocks: 2
  macaron_style: true
  use_cnn_module: true
  cnn_module_kernel: 7
  rel_pos_type: latest
  dropout_rate: 0.0
  positional_dropout_rate: 0.0

decoder: transformer
decoder_conf:
  attention_heads: 2
  linear_units: 128
  num_blocks: 1
  dropout_rate: 0.0
  positional_dropout_rate: 0.0

model_conf: {ctc_weight: 0.7, lsm_weight: 0.1, report_cer: false, report_wer: false}

batch_type: sorted
batch_size: 24
max_epoch: 14
optim: adam
optim_conf: {lr: 0.005, fused: true}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 300}
best_model_criterion: [[valid, loss, min]]
keep_nbest_models: 4

num_workers: 0
num_att_plot: 0
use_matplotlib: false
use_tensorboard: false
