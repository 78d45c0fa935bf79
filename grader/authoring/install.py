"""How another machine gets the grader: a `requirements.txt`, and the wheel that it names.

The project is on no package index, so its bare name must never reach pip: anyone could register
it. Unless the instructor names an address, the installed code is packed into a wheel again, which
also gives every machine the instructor's own version.
"""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import grader
import reference
from grader.assignment.loading import SHIPPED
from grader.assignment.reading import read_tree
from grader.core.errors import UsageError
from grader.core.zipping import zipped

REQUIREMENTS = "requirements.txt"
TOOLS = ".grader"
"""A hidden folder, which is no part of a submission that is made from the folder around it."""

_NAME = "maze-grader"
_ADDRESS = re.compile(r"(git\+)?(https|ssh|file)://\S+")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: maze-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def files(
    imports: Sequence[str], address: str | None, *more: str, answers: bool = False
) -> dict[str, bytes]:
    """`imports` are the assignment's, and `more` are further requirements.

    Only with `answers` does the wheel hold shipped work.
    """
    if address and not _ADDRESS.fullmatch(address):
        raise UsageError(
            f"--install-from needs an address such as git+https://HOST/PATH@TAG, not {address!r}. "
            "Leave it out to include a wheel of this installation."
        )
    stem = f"{_NAME.replace('-', '_')}-{grader.__version__}"
    wheel = f"{TOOLS}/{stem}-py3-none-any.whl"
    lines = [f"{_NAME} @ {address}" if address else f"./{wheel}", *_imported(imports), *more]
    made = {REQUIREMENTS: "".join(f"{line}\n" for line in lines).encode()}
    return made if address else made | {wheel: _wheel(f"{stem}.dist-info", answers)}


def _imported(imports: Sequence[str]) -> list[str]:
    """The distributions behind the imports that the assignment adds."""
    tops = {name.partition(".")[0] for name in imports}
    owners = metadata.packages_distributions() if tops else {}
    return sorted({owner for top in tops for owner in owners.get(top, ())} - {_NAME})


def _wheel(info: str, answers: bool) -> bytes:
    contents = dict(_code(answers))
    for name in ("METADATA", "entry_points.txt"):
        contents[f"{info}/{name}"] = (metadata.distribution(_NAME).read_text(name) or "").encode()
    contents[f"{info}/WHEEL"] = _WHEEL
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(contents.items())


def _code(answers: bool) -> Iterator[tuple[str, bytes]]:
    for folder in (Path(grader.__file__).parent, Path(reference.__file__).parent, SHIPPED):
        for name, data in read_tree(folder).items():
            if answers or folder != SHIPPED or name == "__init__.py":
                yield f"{folder.name}/{name}", data


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
