"""Drawing, which is always off."""


class View:
    """Accepts whatever the course's Tk views accept, and shows nothing."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def render(self, *args: object, **kwargs: object) -> None:
        """Return at once, also with `wait=True`."""
