def test_cheapest(till):
    """cheapest leaves out what is sold out."""
    assert till.cheapest({"tea": 1, "bread": 1, "milk": 0}) == ("bread", 3)
