"""Reads the marks, comments and extensions that staff give."""
