"""The checks, one pytest file for each topic.

public/   answers worked by hand; students run these too
hidden/   the same rules on other data, drawn from the seed in lab.toml
rules/    what both share
"""
