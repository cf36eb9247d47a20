# The published recogniser: a 12+6 Conformer of width 512, with an auxiliary CTC loss. It needs
# GPUs. The publication gives only those sizes; the other values are usual for AISHELL-1.
encoder: conformer
encoder_conf:
  input_layer: conv2d
  output_size: 512
  attention_heads: 8
  linear_units: 2048
  num_blocks: 12
  macaron_style: true
  use_cnn_module: true
  cnn_module_kernel: 15
  rel_pos_type: latest

decoder: transformer
decoder_conf:
  attention_heads: 8
  linear_units: 2048
  num_blocks: 6

model_conf: {ctc_weight: 0.3, lsm_weight: 0.1}

specaug: specaug
specaug_conf:
  freq_mask_width_range: [0, 30]
  num_freq_mask: 2
  time_mask_width_range: [0, 40]
  num_time_mask: 2

# Samples of audio in a batch, over all GPUs.
batch_type: numel
batch_bins: 4000000
accum_grad: 4
max_epoch: 50
optim: adam
optim_conf: {lr: 0.0005}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 30000}
best_model_criterion: [[valid, acc, max]]
keep_nbest_models: 10

num_workers: 4
num_att_plot: 0
use_matplotlib: false
