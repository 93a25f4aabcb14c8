"""Works out each student's total from the checks, the marks and the late policy."""
