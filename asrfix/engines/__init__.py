"""Engines that run a model without PyTorch, and the cache of converted models."""
