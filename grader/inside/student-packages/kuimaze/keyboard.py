"""Key waits that return at once."""

from kuimaze2.keyboard import SKIP, getch
from kuimaze2.keyboard import wait as wait_n_or_s

__all__ = ["SKIP", "getch", "wait_n_or_s"]
