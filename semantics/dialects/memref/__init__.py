"""The memref dialect.

Addresses are opaque, so alignment is taken to hold wherever it is claimed. Memory spaces and caching
hints have no effect on what a program computes.
"""
