"""Validates a whole suite: finds its cases, checks them in parallel, and judges the results."""
