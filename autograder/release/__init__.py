"""Builds what an instructor hands out and uploads."""
