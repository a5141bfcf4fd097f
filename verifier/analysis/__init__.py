"""Dependences, in-place decisions, buffer use and requirements, all on the prover's dataflow."""
