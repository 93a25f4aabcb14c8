"""Proof that the checks catch what is wrong and pass what is right."""
