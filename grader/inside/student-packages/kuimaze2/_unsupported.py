"""The base of the course's classes that no RL or MDP submission needs."""


class Unsupported:
    """Can be imported and subclassed, so a leftover import is harmless, but cannot be built."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise NotImplementedError(
            f"{type(self).__name__} is not provided: use RLProblem or MDPProblem from kuimaze2, "
            "or HardMaze or MDPMaze from kuimaze"
        )
