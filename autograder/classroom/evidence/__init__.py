"""What staff read of a submission: the student's own lines, and any evidence of copying."""
