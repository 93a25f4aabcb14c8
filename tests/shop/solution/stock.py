class OutOfStock(Exception):
    pass


class Stock:
    """How many of each item a shop has."""

    def __init__(self, counts):
        """Start with a copy of this dictionary of counts."""
        # BEGIN SOLUTION
        self.counts = dict(counts)
        # END SOLUTION

    def sell(self, item, number=1):
        """Take some of an item away, or raise OutOfStock if there are too few."""
        # BEGIN SOLUTION
        if self.counts.get(item, 0) < number:
            raise OutOfStock(item)
        self.counts[item] -= number
        # END SOLUTION

    def available(self):
        """Return the set of items of which there is at least one."""
        # BEGIN SOLUTION
        return {item for item in self.counts if self.counts[item] > 0}
        # END SOLUTION
