"""Canvas: a flat folder of `<name>_[LATE_]<user id>_<attachment id>_<file>`.

Many other names fit that pattern, so a download must also keep the rules that Canvas's do.
"""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from grader.core.errors import UsageError
from grader.core.phrases import listed
from grader.core.student import Student
from grader.intake.clutter import is_notebook, is_python
from grader.intake.evidence import Evidence
from grader.intake.expected import Expected
from grader.intake.ids import labelled
from grader.intake.systems.layout import Found, Reading, Upload, gathered, grouped, reading, uploads
from grader.intake.tree import Folder, Node

_ID = r"[1-9][0-9]{0,19}"
_TAIL = rf"_(?:(?P<attachment>{_ID})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)" + _TAIL, re.S)
_NAMED = re.compile(rf"(?P<name>[^\sA-Z.]*?)_(?P<late>LATE_)?(?P<user>{_ID}){_TAIL}", re.S)
# Canvas takes `_1_` out of a name, but leaves the `_1` at the end of `team_1`.
_NUMBERED = re.compile(
    rf"(?P<name>[^\sA-Z.]*?_[0-9]+)_(?P<late>LATE_)?(?P<user>{_ID}){_TAIL}", re.S
)
_DATED = re.compile(r"(?:(?!_\d+_).)*(?:_\d+)?_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)[._]")
_SMALL = 100  # A number below this more likely counts homeworks or teams than users or files.


def read(entries: list[Node], expected: Expected) -> Reading:
    """Take every name that fits for Canvas's."""
    parts = _uploads(entries)
    if clashing := _clashing(parts):
        raise UsageError(
            f"Canvas cannot have written all of {listed(part.node.name for part in clashing)}: "
            "one id has several names. Rename those that were added by hand to `<student>.py`, "
            "or pass --layout plain if each file is one student's hand-in."
        )
    return reading([_submission(own, expected) for own in grouped(parts, "user")], parts)


def read_if_settled(entries: list[Node], expected: Expected) -> Reading:
    """Like `read`, but finds nothing if the names are of another kind, and refuses if in doubt."""
    parts = [part for part in _uploads(entries) if not _is_dated(part)]
    by_user = grouped(parts, "user")
    has_small_ids = all(_is_small(part.match["user"]) for part in parts)
    if _is_another_scheme(parts, len(entries)):
        return Reading([], set())
    if parts and _names_tasks(by_user, expected):
        if has_small_ids and not any(expected.entry_named(p.match["file"]) for p in parts):
            return Reading([], set())
        raise UsageError(
            f"Cannot tell whether {listed(part.node.name for part in parts)} are a download from "
            "Canvas. Pass --layout canvas if they are, or --layout plain if each file is one "
            "student's hand-in."
        )
    return read([part.node for part in parts], expected)


def _is_another_scheme(parts: list[Upload], entries: int) -> bool:
    """Whether these files, each with a prefix of its own, are too unlike a download to be one."""
    prefixes = {part.match.group("name", "user") for part in parts}
    if len(prefixes) < len(parts):  # Reading each file as a student would take somebody's apart.
        return False
    is_few = len(parts) == 1 or 2 * len(parts) < entries
    has_small_ids = all(any(map(_is_small, p.match.group("user", "attachment"))) for p in parts)
    return 2 * len(_clashing(parts)) > len(parts) or (is_few and has_small_ids)


def _uploads(entries: list[Node]) -> list[Upload]:
    files = [node for node in entries if not isinstance(node, Folder)]
    anonymous = uploads(_ANONYMOUS, files)
    files = [node for node in files if not _ANONYMOUS.fullmatch(node.name)]
    short, long = ({p.node.name: p for p in uploads(kind, files)} for kind in (_NAMED, _NUMBERED))
    readings = [_readings(short.get(name), long.get(name)) for name in short | long]
    usual = _usual_ids([first for first, *others in readings if not others])
    return anonymous + [_likeliest(options, usual) for options in readings]


def _readings(short: Upload | None, long: Upload | None) -> list[Upload]:
    """In `a_1_2_3_b.py`, the ids are 1 and 2, or else the name is `a_1`."""
    if short and long and long.match["name"] == f"{short.match['name']}_{short.match['user']}":
        return [short, long]
    return [next(filter(None, (short, long)))]


def _ids(part: Upload) -> list[int]:
    return [int(number) for number in part.match.group("user", "attachment") if number]


def _usual_ids(parts: list[Upload]) -> list[float]:
    pairs = [ids for ids in map(_ids, parts) if len(ids) == 2]
    return [statistics.median(column) for column in zip(*pairs, strict=True)]


def _likeliest(options: list[Upload], usual: list[float]) -> Upload:
    """The reading whose ids are of the size of the class's. Failing that, teams count from 1."""
    short, long = options[0], options[-1]
    if short is long:
        return short
    if usual and len(_ids(short)) == len(_ids(long)):
        return min(options, key=lambda part: _distance(_ids(part), usual))
    return long if _ids(short)[0] < min(*_ids(long), 10 * _SMALL) else short


def _distance(ids: list[int], usual: list[float]) -> float:
    return sum(abs(math.log(ours / theirs)) for ours, theirs in zip(ids, usual, strict=False))


def _is_small(number: str | None) -> bool:
    return number is not None and number.isdecimal() and int(number) < _SMALL


def _is_dated(part: Upload) -> bool:
    """Whether its first numbers are a date, as in `adams_2027_11_14.py`."""
    return bool(_DATED.match(part.node.name))


def _clashing(parts: list[Upload]) -> list[Upload]:
    """In Canvas a user has one name, and an attachment has one file name."""
    names = _values(parts, lambda part: part.match["user"], "name")
    files = _values(parts, lambda part: part.match["attachment"] or part.node.name, "file")
    return [
        part
        for part in parts
        if len(names[part.match["user"]]) > 1
        or len(files[part.match["attachment"] or part.node.name]) > 1
    ]


def _values(
    parts: Iterable[Upload], key: Callable[[Upload], Hashable], group: str
) -> dict[Hashable, set[str]]:
    values = defaultdict(set)
    for part in parts:
        values[key(part)].add(part.match[group])
    return values


def _names_tasks(by_user: list[list[Upload]], expected: Expected) -> bool:
    """Whether the name and first number seem to be those of a task or a section, not a student.

    One student in a real download may hand in two versions. But hardly all of them do, and hardly
    one who also has a namesake, as `cs_101` has in `cs_102`.
    """
    crowded = [own for own in by_user if _may_be_several_students(own, expected)]
    users = Counter(own[0].match["name"] for own in by_user if own[0].match.re is not _ANONYMOUS)
    return len(crowded) == len(by_user) or any(users[own[0].match["name"]] > 1 for own in crowded)


def _may_be_several_students(own: list[Upload], expected: Expected) -> bool:
    """In `hw_3_1001_one.py` and `hw_3_1002_two.py`, the first part is the task, not a student."""
    evidence = Evidence(expected)
    files = [node for node in gathered(own).children() if is_python(node.name)]
    entries = [node.name for node in files if expected.entry_named(node.name)]
    if entries:
        return len(entries) > len(set(entries)) and _is_small(own[0].match["user"])
    whole = [n for n in files if not evidence.names_work(n.name) and evidence.is_whole(n)]
    return len(whole) > len(expected.entries)


def _submission(parts: list[Upload], expected: Expected) -> tuple[Found, list[Upload]]:
    """Attachment ids grow with time, so of two uploads of one file the higher is the later."""
    parts.sort(key=lambda part: int(part.match["attachment"] or 0))
    latest = {_slot(part.match["file"], expected): part for part in parts}
    name, user, late = parts[-1].match.group("name", "user", "late")
    student = Student(labelled(name, user), name, system="canvas", lms_id=user, late=bool(late))
    used = list(latest.values())
    return Found(student, gathered(used)), used


def _slot(name: str, expected: Expected) -> tuple[str, bool]:
    """Equal for two uploads of one file."""
    return expected.entry_named(name) or name, is_notebook(name)
