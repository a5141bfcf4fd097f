"""Running one function on concrete inputs, for `mlir-prove run`."""
