"""Student ids: unique in the class, safe as file names, and independent of who else handed in."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from grader.core.phrases import printable
from grader.intake.names import UNPORTABLE, WINDOWS_DEVICE, folded

_LONGEST_ID = 100  # bytes


def labelled(name: str, number: str) -> str:
    """A readable id from a person's name and a learning system's number for them."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    return "-".join([*words, number])


def unique_ids(wanted: Sequence[tuple[str, str]]) -> list[str]:
    """An id for each pair of a wanted id and the name of the entry that it came from.

    Where two students want one id, neither gets it: a row of adjustments that names it is then
    an error, and never reaches the wrong person.
    """
    safe = [_safe(name) for name, _ in wanted]
    claims = Counter(map(folded, safe))
    taken = set(claims)
    ids = []
    for name, (_, origin) in zip(safe, wanted, strict=True):
        if claims[folded(name)] > 1:
            while folded(candidate := f"{name}-{_fingerprint(origin)}") in taken:
                origin += "+"
            name = candidate
            taken.add(folded(name))
        ids.append(name)
    return ids


def _safe(wanted: str) -> str:
    wanted = unicodedata.normalize("NFC", wanted)
    name = UNPORTABLE.sub("_", printable(wanted)).replace("\ufffd", "_")
    name = name.encode()[:_LONGEST_ID].decode(errors="ignore").strip(". ")
    if WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    return name if name and name == wanted else f"{name or 'student'}-{_fingerprint(wanted)}"


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]
