"""The grammar editor: tag the faults, then fill them in."""
