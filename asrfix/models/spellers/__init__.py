"""Chinese spellers: each writes one character for every character that it reads."""
