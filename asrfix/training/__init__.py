"""The trainer and the export to a model folder."""
