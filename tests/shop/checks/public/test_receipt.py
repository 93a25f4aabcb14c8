def test_lines(till, printed):
    """receipt prints a line for each item."""
    till.receipt(["tea", "milk"])
    assert printed() == "tea 5\nmilk 2\n"
