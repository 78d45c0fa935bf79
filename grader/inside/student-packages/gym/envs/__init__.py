"""Environments by id."""

from gym import _successor
from gym.envs.registration import make, register

__all__ = ["make", "register"]
__getattr__ = _successor.members(__name__)
