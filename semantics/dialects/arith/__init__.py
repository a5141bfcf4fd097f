"""The arith dialect, with the names that its ops had in the std dialect."""
