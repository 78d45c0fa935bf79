from itertools import product

from racetrack_environment import SHAPE, move


def racetrack():
    """A state is (row, column, speed down, speed right). Each step costs 1."""
    table = {}
    for state in product(*map(range, SHAPE)):
        moves = [move(state, action) for action in range(9)]
        table[state] = [[(1.0, after, -1.0, done)] for after, done in moves]
    return table
