"""The English judge: a language model, and what it chooses among."""
