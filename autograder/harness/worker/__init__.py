"""The process in which student code runs. It is sent inputs, and never an expected value or a check."""
