import random


class Counter(dict):
    """A dict whose missing keys count as 0."""

    def __getitem__(self, key):
        return self.setdefault(key, 0)

    def argMax(self):
        return max(self, key=self.get, default=None)

    def copy(self):
        return Counter(self)


def flipCoin(p):
    return random.random() < p


def raiseNotDefined():
    raise SystemExit("*** Method not implemented")
