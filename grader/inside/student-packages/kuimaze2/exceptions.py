"""The errors that an environment raises."""


class KUIMazeError(BaseException):
    """The base of these errors. As in the course's package, `except Exception` misses it."""


class NeedsResetError(KUIMazeError):
    """`step` was called while no episode was running."""


class ResetImpossibleError(KUIMazeError):
    """`reset` had no state to begin from."""
