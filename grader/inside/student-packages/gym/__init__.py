"""The older OpenAI Gym. What is not written here comes from Gymnasium, under the same name."""

from gym import _successor, envs, error, logger, spaces, utils, wrappers
from gym.core import Env, Wrapper
from gym.envs.registration import make, register
from gym.spaces import Space

__all__ = [
    "Env",
    "Space",
    "Wrapper",
    "envs",
    "error",
    "logger",
    "make",
    "register",
    "spaces",
    "utils",
    "wrappers",
]
__version__ = "0.25.2"
__getattr__ = _successor.members(__name__)
