"""Noise like that of people who are learning a language."""
