"""Look people up by whatever identifies them, however it was typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from grader.intake.names import folded

T = TypeVar("T")


class Directory(Generic[T]):
    """Values filed under exact handles (ids, logins, addresses) and under people's names."""

    def __init__(self) -> None:
        self._by_handle: defaultdict[str, dict[T, None]] = defaultdict(dict)
        self._by_number: defaultdict[str, dict[T, None]] = defaultdict(dict)
        self._by_name: defaultdict[str, dict[T, None]] = defaultdict(dict)

    def add(self, value: T, handles: Iterable[str] = (), name: str = "") -> None:
        for handle in filter(None, handles):
            self._by_handle[folded(handle)][value] = None
            if handle.isdecimal():
                self._by_number[handle.lstrip("0")][value] = None
        # Every rotation, since "Lovelace, Ada" and Canvas's "lovelaceada" put the surname first.
        words = name_words(name)
        for start in range(len(words)):
            self._by_name["".join(words[start:] + words[:start])][value] = None

    def with_exact_handle(self, *handles: str) -> list[T]:
        """What is filed under the first of these handles that is known, in any letter case."""
        found = (self._by_handle.get(folded(handle)) for handle in handles if handle)
        return list(next(filter(None, found), ()))

    def with_handle(self, *handles: str) -> list[T]:
        """The same, or else by value: spreadsheets drop the leading zeros of a student number."""
        numbers = (self._by_number.get(h.lstrip("0")) for h in handles if h.isdecimal())
        return self.with_exact_handle(*handles) or list(next(filter(None, numbers), ()))

    def named(self, name: str) -> list[T]:
        """What is filed under this name, ignoring accents, punctuation and letter case."""
        return list(self._by_name.get(name_key(name), ()))


def name_key(name: str) -> str:
    return "".join(name_words(name))


def name_words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", decomposed))
