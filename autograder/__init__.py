"""The instructor's side of the k-means lab: checks, graders and releases."""
