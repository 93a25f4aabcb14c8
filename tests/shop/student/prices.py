from pathlib import Path


def read_prices():
    lines = Path("prices.txt").read_text("utf-8").splitlines()
    return {item: int(price) for item, price in map(str.split, lines)}
