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
__version__ = "0.26.2"
"""The release that has Gymnasium's API. Code may look at it to decide how to call `env`."""
__getattr__ = _successor.members(__name__)


def claim_older_api() -> None:
    """For an assignment whose environment returns four values from `step`."""
    global __version__
    __version__ = "0.25.2"
