"""The small part of the old OpenAI Gym interface that `kuimaze` and its submissions use."""

from gym import envs, error, spaces, utils
from gym.core import Env, Wrapper
from gym.spaces import Space

__all__ = ["Env", "Space", "Wrapper", "envs", "error", "spaces", "utils"]
