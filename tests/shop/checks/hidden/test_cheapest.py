def test_one_item(till):
    """The only item is the cheapest."""
    assert till.cheapest({"tea": 7}) == ("tea", 5)
