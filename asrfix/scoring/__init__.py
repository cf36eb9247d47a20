"""Error rates, comparisons and reports."""
