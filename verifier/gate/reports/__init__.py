"""The results of a gate, in each form that people and CI systems read."""
