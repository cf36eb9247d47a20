"""File readers and the splicer."""
