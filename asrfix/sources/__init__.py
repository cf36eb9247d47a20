"""What the recogniser and the user know besides the line: n-best lists, terms, the document."""
