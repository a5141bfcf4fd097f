"""Proves that a pass preserved a program, or finds an input on which it did not."""
