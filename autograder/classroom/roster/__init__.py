"""Reads the class list, and ties each piece of work to a person on it."""
