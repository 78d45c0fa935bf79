"""Finds submissions whose code is suspiciously alike. It is for staff, and changes no score.

`copydetect` reduces code to tokens, so that new names, comments and layout change nothing, and
fingerprints every stretch of them. One sparse product then counts what each pair shares.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from copydetect import CodeFingerprint
from pygments.lexers.python import PythonLexer
from pygments.token import String
from scipy.sparse import csr_array

import reference
from grader.assignment import materials
from grader.assignment.loading import Assignment
from grader.core.errors import Refusal
from grader.core.phrases import listed
from grader.intake.clutter import is_python
from grader.intake.collect import collect
from grader.intake.files import Files
from grader.intake.handin import Handin
from grader.intake.systems import moodle

_STRETCH = 25
"""Characters of reduced code in a fingerprint: about two lines."""
_FEWEST_SHARED = 150
"""About ten lines. Two people write less than that alike by chance."""
_MOST_BYTES = 100_000
_LEARNERS = ("learners.py", "learning.py", "model_based.py", "planning.py")


@dataclass(frozen=True)
class Work:
    name: str
    fingerprint: CodeFingerprint


@dataclass(frozen=True)
class Pair:
    first: Work
    """Always a student's."""
    second: Work
    share: float
    """Of the shorter one's fingerprints, those that the other has too."""


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    """The most alike first."""
    compared: int
    notes: list[str]


def compare(
    assignment: Assignment, submissions: Path, threshold: float, layout: str | None = None
) -> Comparison:
    """Every student against every other, and against the solutions and examples."""
    expected = materials.expected(assignment)
    given = {
        h for code in expected.given.values() for h in _work("", code, set()).fingerprint.hashes
    }
    handins, left_out = collect(submissions, expected, layout)
    notes = [f"{one.name} was left out, because {one.reason}." for one in left_out]
    students = [_work(id, source, given) for id, source in _sources(handins, notes)]
    if short := [work.name for work in students if len(work.fingerprint.hashes) < _FEWEST_SHARED]:
        notes.append(f"Too little code besides the starter's to judge: {listed(short)}.")
    ours = [_work(name, source, given) for source, name in _known_sources(assignment).items()]
    pairs = sorted(_pairs(students, ours, threshold), key=lambda pair: -pair.share)
    return Comparison(pairs, len(students), notes)


def _sources(handins: Sequence[Handin], notes: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each submission's id and code. Moodle 3 repeats a team's for each member, who are one."""
    teams = moodle.teams([handin.student for handin in handins])
    seen = set()
    for handin in handins:
        id = handin.student.id
        try:
            files = handin.load()
        except Refusal as refusal:
            notes.append(f"{id} was left out. {refusal}")
            continue
        if id in teams and (teams[id], files.digest) in seen:
            continue
        seen.add((teams.get(id), files.digest))
        if len(source := _source(files)) > _MOST_BYTES:
            notes.append(f"Only the first {_MOST_BYTES:,} bytes of {id} were read.")
        yield id, source


def _known_sources(assignment: Assignment) -> Mapping[bytes, str]:
    """Their names by their code, so that a copy of a shipped one is listed once."""
    known: dict[bytes, str] = {}
    for folder in (*materials.shipped_like(assignment), assignment.folder):
        examples = materials.examples_in(folder / materials.EXAMPLES).values()
        for path in filter(Path.exists, (folder / materials.SOLUTION, *examples)):
            name = f"{folder.resolve().name}/{path.relative_to(folder).as_posix()}"
            known.setdefault(_source(materials.submission(assignment, path)), name)
    home = Path(reference.__file__).parent
    return known | {(home / name).read_bytes(): f"reference/{name}" for name in _LEARNERS}


def _source(files: Files) -> bytes:
    """All of its Python, the entry file first."""
    names = sorted(filter(is_python, files.contents), key=lambda name: name != files.entry)
    return b"\n".join(files.contents[name] for name in names)


def _work(name: str, source: bytes, given: set[int]) -> Work:
    tokens = PythonLexer().get_tokens(source[:_MOST_BYTES].decode("utf-8-sig", "replace"))
    code = "".join(text for kind, text in tokens if kind is not String.Doc)
    # A window of one keeps every fingerprint, so the result does not rest on Python's salted hash.
    fingerprint = CodeFingerprint(name, _STRETCH, 1, language="python", fp=io.StringIO(code))
    fingerprint.hashes -= given
    return Work(name, fingerprint)


def _pairs(students: list[Work], ours: list[Work], threshold: float) -> Iterator[Pair]:
    works = [*students, *ours]
    sizes = np.array([len(work.fingerprint.hashes) for work in works])
    hashes = np.fromiter((one for work in works for one in work.fingerprint.hashes), np.int64)
    _, columns = np.unique(hashes, return_inverse=True)
    has = csr_array((np.ones(len(columns), np.int32), columns, np.append(0, sizes.cumsum())))
    shared = (has[: len(students)] @ has.T).toarray()
    shares = shared / np.minimum.outer(sizes[: len(students)], sizes).clip(min=1)
    for i, j in np.argwhere(np.triu((shares >= threshold) & (shared >= _FEWEST_SHARED), 1)):
        yield Pair(works[i], works[j], float(shares[i, j]))
