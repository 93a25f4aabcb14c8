"""Checks of the same rules as the public ones, on other data, drawn from the seed in lab.toml."""
