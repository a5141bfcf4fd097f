"""Cuts a function, for one input, down to what a single element depends on. `focus` is the way in."""
