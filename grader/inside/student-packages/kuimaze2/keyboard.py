"""Key waits that return at once, because nobody is at the keyboard during grading."""

SKIP = False
STEPS_TO_SKIP = 0


def getch() -> str:
    """Answer `n`, the key for "next", so that a loop waiting for it ends."""
    return "n"


def wait() -> None:
    """Return at once."""
