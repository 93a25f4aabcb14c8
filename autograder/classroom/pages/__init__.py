"""The HTML pages for students, markers and the instructor."""
