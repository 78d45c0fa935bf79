"""Rates that change with the episode number, which counts from 0."""

from collections.abc import Callable

Schedule = Callable[[int], float]
Rate = float | Schedule


def linear(start: float, end: float, episodes: int) -> Schedule:
    """Move from `start` to `end` in equal steps over so many episodes, then stay there."""
    if episodes < 1:
        raise ValueError(f"episodes must be at least 1, not {episodes}")
    return lambda episode: end + (start - end) * max(1 - episode / episodes, 0.0)


def exponential(start: float, factor: float, floor: float = 0.0) -> Schedule:
    """Multiply by `factor` after each episode, but never go below `floor`."""
    return lambda episode: max(start * factor**episode, floor)


def harmonic(start: float, halved_at: float) -> Schedule:
    """Fall like 1 / episode, slowly enough for Q-learning to converge, to half at `halved_at`."""
    if halved_at <= 0:
        raise ValueError(f"halved_at must be positive, not {halved_at}")
    return lambda episode: start * halved_at / (halved_at + episode)


def rate_at(name: str, rate: Rate, episode: int) -> float:
    """A number, or a schedule's value in this episode. ValueError unless it is from 0 to 1."""
    value = float(rate(episode) if callable(rate) else rate)
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be between 0 and 1, but is {value} in episode {episode}")
    return value
