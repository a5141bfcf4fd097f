"""The soundness campaign: random programs, real pipelines, planted mistakes and an independent oracle."""
