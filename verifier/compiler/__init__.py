"""Running an opt tool, and reading its per-pass dumps."""
