"""Confines student code on Linux, and proves that it did."""
