"""Holds `seeding`, under the name that Gym gives it."""

from gym import _successor
from gym.utils import seeding

__all__ = ["seeding"]
__getattr__ = _successor.members(__name__)
