"""The lab through Otter, which carries our grader's results and judges nothing itself."""
