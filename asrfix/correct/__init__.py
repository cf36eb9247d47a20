"""From lines to edits: the corrector and its fast engine."""
