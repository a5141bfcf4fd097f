"""Finding, replaying, shrinking and saving counterexamples."""
