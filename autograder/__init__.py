"""Builds, checks and grades a programming lab."""
