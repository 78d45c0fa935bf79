"""Small worlds."""

from gym import _successor
from gym.envs.toy_text import discrete

__all__ = ["discrete"]
__getattr__ = _successor.members(__name__)
