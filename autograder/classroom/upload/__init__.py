"""The files for the course site and for a spreadsheet."""
