"""Blackjack with an infinite deck, as in Sutton and Barto's Example 5.1, as an exact model.

States are Gymnasium's: (the player's sum, the dealer's card, 1 if an ace counts as 11). Action 0
sticks and action 1 hits. A state does not show how many cards made its sum, so a natural counts
as any other 21.
"""

import functools
from collections import defaultdict
from dataclasses import replace

from reference.model import World
from reference.tables import from_table

Hand = tuple[int, int]
"""The sum, and 1 if it counts an ace as 11."""
State = tuple[int, int, int]
Outcomes = list[tuple[float, State, float, bool]]

_CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
_NO_CARDS = (0, 0)
_BEST, _DEALER_STICKS = 21, 17


def blackjack() -> World:
    hands = [(total, 0) for total in range(4, 22)] + [(total, 1) for total in range(12, 22)]
    states = [(total, dealer, ace) for total, ace in hands for dealer in _CARDS]
    table = {state: [_stick(state), _hit(state)] for state in states}
    return replace(from_table(table, _deal()), action_names=("stick", "hit"))


def _with_card(hand: Hand, card: int) -> Hand:
    total, ace = hand[0] + card, hand[1]
    if card == 1 and total + 10 <= _BEST:
        return total + 10, 1
    return (total - 10, 0) if ace and total > _BEST else (total, ace)


def _deal() -> dict[State, float]:
    start: dict[State, float] = defaultdict(float)
    for first in _CARDS:
        for second in _CARDS:
            total, ace = _with_card(_with_card(_NO_CARDS, first), second)
            for dealer, chance in _CARDS.items():
                start[total, dealer, ace] += _CARDS[first] * _CARDS[second] * chance
    return start


def _hit(state: State) -> Outcomes:
    outcomes = []
    for card, chance in _CARDS.items():
        total, ace = _with_card((state[0], state[2]), card)
        bust = total > _BEST
        outcomes.append((chance, (total, state[1], ace), -1.0 if bust else 0.0, bust))
    return outcomes


def _stick(state: State) -> Outcomes:
    chances: dict[int, float] = defaultdict(float)
    for dealer_sum, chance in _dealer_sums(_with_card(_NO_CARDS, state[1])).items():
        score = 0 if dealer_sum > _BEST else dealer_sum
        chances[(state[0] > score) - (state[0] < score)] += chance
    return [(chance, state, float(reward), True) for reward, chance in sorted(chances.items())]


@functools.cache
def _dealer_sums(hand: Hand) -> dict[int, float]:
    """The chance of each sum that the dealer ends with."""
    if hand[0] >= _DEALER_STICKS:
        return {hand[0]: 1.0}
    sums: dict[int, float] = defaultdict(float)
    for card, chance in _CARDS.items():
        for total, later in _dealer_sums(_with_card(hand, card)).items():
            sums[total] += chance * later
    return sums
