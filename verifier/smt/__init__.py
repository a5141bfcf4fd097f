"""Scalar terms, their refinement in z3, and exhaustive and bounded unrolling of core."""
