"""What an MLIR program means: syntax, dialects, the core language and its interpreter."""
