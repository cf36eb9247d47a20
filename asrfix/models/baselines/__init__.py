"""Published systems, for comparison."""
