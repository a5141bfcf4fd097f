"""Random MLIR functions that are defined on most inputs by construction."""
