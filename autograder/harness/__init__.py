"""Runs the checks on one submission. Students get this folder too."""
