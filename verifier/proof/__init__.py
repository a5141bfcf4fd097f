"""Matching, induction, reductions, and the order in which methods are tried."""
