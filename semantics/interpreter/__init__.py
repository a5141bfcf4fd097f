"""Runs core on numpy and detects undefined behaviour. `execution.run` is the way in."""
