"""Names, lists and numbers, as every message, page and sheet writes them."""

import unicodedata
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Text with nothing in it that a terminal obeys or UTF-8 cannot hold."""
    composed = unicodedata.normalize("NFC", text)
    if composed.isprintable():
        return composed
    return "".join(char if char.isprintable() else "\ufffd" for char in composed)


def quoted(name: str) -> str:
    """A name as messages show it."""
    return f"`{printable(name if len(name) <= 100 else f'{name[:40]}...{name[-57:]}')}`"


def listed(names: Iterable[str], most: int = 8) -> str:
    """The first few names, in order, as messages show them."""
    ordered = sorted(names)
    shown = ", ".join(map(quoted, ordered[:most]))
    return shown if len(ordered) <= most else f"{shown} and {len(ordered) - most} more"


def format_number(value: float) -> str:
    """At most two decimals, and never an exponent or a negative zero."""
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def joined(names: Sequence[str], most: int = 8) -> str:
    """Such as `a, b and c`, or `a, b and 5 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def counted(number: float, noun: str) -> str:
    amount = f"{number:,}" if isinstance(number, int) else format_number(number)
    return f"{amount} {noun}{'' if amount == '1' else 's'}"
