"""The small language that every op lowers to."""
