"""Importable, so that code can turn Gym's warnings off. There are none."""

DEBUG, INFO, WARN, ERROR, DISABLED = 10, 20, 30, 40, 50


def set_level(level: int) -> None:
    """Do nothing."""
