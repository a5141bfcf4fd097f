"""Times the commands and the Python API, and holds them to their targets. Run `python -m benchmarks`."""
