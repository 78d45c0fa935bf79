"""Rules for names that strangers chose: comparing them, and writing them to disk."""

import functools
import re
import unicodedata

UNPORTABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff<>:"/\\|?*]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)

# What browsers, file managers and Canvas add to the name of a second copy, and editors to any.
_COPY_MARK = r" ?\(\d+\)|[ -]\d+|(?: -)? copy|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_AFTER_THE_STEM = rf"(?:{_COPY_MARK}){{0,4}}(?:\.py){{1,2}}(?:\.txt)?"
_MODULE_COPY = re.compile(rf"(\w+){_AFTER_THE_STEM}", re.I)


def folded(name: str) -> str:
    """Equal for names that some file system treats as the same."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).upper().casefold())


def original_name(name: str) -> str:
    """`agent.py` for `agent (1).py`, `agent-2.py` or `agent.py.txt`. Other names are unchanged."""
    match = _MODULE_COPY.fullmatch(name)
    return f"{match[1]}.py" if match else name


@functools.cache
def copies_of(module: str) -> re.Pattern[str]:
    """Matches a module's name and its copies'. An upload may turn a space into `_` or `+`."""
    words = map(re.escape, module.removesuffix(".py").split(" "))
    return re.compile("[ _+]".join(words) + _AFTER_THE_STEM, re.I)
