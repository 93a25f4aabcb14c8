"""Checks with answers worked by hand, which students run too."""
