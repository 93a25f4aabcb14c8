class LabError(Exception):
    """The call cannot be carried out. The message is one line for the instructor."""
