"""Grades a whole class: from the download to the gradebook, the feedback and the report."""
