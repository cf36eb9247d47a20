"""The official metrics of the spelling and grammar shared tasks."""
