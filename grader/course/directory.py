"""Look people up by whatever identifies them, however it was typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from grader.core.student import Student
from grader.intake.names import folded

T = TypeVar("T")

PLAIN_LETTERS = dict(zip("łøđðħıŧŋəς", "loddhitneσ", strict=True))  # noqa: RUF001
"""Letters that Unicode does not write as a plain letter with an accent, and how they are typed."""
PLAIN_LETTERS |= {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
_TO_PLAIN = str.maketrans(PLAIN_LETTERS)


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

    def add_student(self, value: T, student: Student) -> None:
        """File it under the submission's id and name, and under all that its people go by."""
        self.add(value, [student.id], student.name)
        for person in student.people:
            self.add(value, [person.lms_id, person.login, person.email], person.name)

    def find(self, text: str) -> list[T]:
        """What is filed under this handle, or else under this name."""
        return self.with_handle(text) or self.named(text)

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
    return re.findall(r"[^\W_]+", without_accents(name))


def without_accents(text: str) -> str:
    """In lower case, as it would be typed on an English keyboard."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\u0300-\u036f]", "", decomposed).translate(_TO_PLAIN)
