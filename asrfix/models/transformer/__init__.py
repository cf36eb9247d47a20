"""What the two autoregressive architectures share."""
