"""The instructor's grader: from the files as they arrive to results.json."""
