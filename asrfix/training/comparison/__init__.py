"""Train many systems alike, and set their results side by side."""
