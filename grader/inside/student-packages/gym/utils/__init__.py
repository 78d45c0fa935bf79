"""Holds `seeding`, under the name that Gym gives it."""

from gym.utils import seeding

__all__ = ["seeding"]
