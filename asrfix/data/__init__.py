"""Pairs, noising, MaskCorrect and batching."""
