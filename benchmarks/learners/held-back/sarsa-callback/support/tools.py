import random


def random_argmax(values):
    top = max(values)
    return random.choice([i for i, value in enumerate(values) if value == top])
