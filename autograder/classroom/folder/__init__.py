"""The output folder, and what it keeps from one run to the next."""
