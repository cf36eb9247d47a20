"""The parts of the BERT FastCorrect that the fast engine shares. None needs PyTorch."""
