from prices import read_prices
from stock import Stock


def cheapest(counts):
    """Return the cheapest available item and its price, as a tuple."""
    # BEGIN SOLUTION
    prices = read_prices()
    item = min(Stock(counts).available(), key=prices.get)
    return item, prices[item]
    # END SOLUTION


def receipt(items):
    """Print a line for each item, with its price."""
    # BEGIN SOLUTION
    prices = read_prices()
    for item in items:
        print(item, prices[item])
    # END SOLUTION
