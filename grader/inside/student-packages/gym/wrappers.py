"""Wrappers. Those that record videos record nothing."""

from typing import Any

from gym import _successor
from gym.core import Wrapper

__getattr__ = _successor.members(__name__)


class Monitor(Wrapper):
    def __init__(self, env: Any, *arguments: object, **keywords: object) -> None:
        super().__init__(env)


RecordVideo = Monitor
