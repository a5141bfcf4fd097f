"""The `mlir-prove` command: one module for each subcommand."""
