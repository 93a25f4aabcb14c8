import pytest


def test_sell(stock, rng):
    """Selling takes items from the stock's own copy of the counts."""
    counts = {"tea": (number := rng.randint(5, 50))}
    shop = stock.Stock(counts)
    shop.sell("tea", number=3)
    assert shop.counts == {"tea": number - 3}
    assert counts == {"tea": number}


def test_too_few(stock):
    """Selling more than there is raises OutOfStock."""
    shop = stock.Stock({"tea": 1})
    with pytest.raises(stock.OutOfStock):
        shop.sell("tea", 2)


def test_available(stock):
    """An item that is sold out is not available."""
    shop = stock.Stock({"tea": 1, "milk": 2})
    shop.sell("tea")
    assert shop.available() == {"milk"}
