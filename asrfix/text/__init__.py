"""Tokens, pronunciations, scripts and alignment."""
