"""Gym's base error."""


class Error(Exception):
    """Importable for `except` clauses. Nothing here raises it."""
