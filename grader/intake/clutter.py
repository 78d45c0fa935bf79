"""What lies around a student's code without being part of it."""

import re
from collections.abc import Collection

# Never looked at: hidden files, caches, installed packages, and formats that no agent reads.
_CLUTTER = re.compile(
    r"\.(?!\.$).*|__macosx|__pycache__|node_modules|(site|dist)-packages|venv|kuimaze2?\.py"
    r"|thumbs\.db|desktop\.ini|~\$.*|.*~|.*\.(egg-info|dist-info|py[co])",
    re.I | re.S,
)
_DOCUMENT = re.compile(r".*\.(pdf|docx?|pptx?|odt|mp4|mov|avi|mkv|webm|gif|ipynb)", re.I | re.S)
_OTHER_ARCHIVE = re.compile(r".*\.(rar|7z|tar|tgz|tar\.(gz|bz2|xz|zst))", re.I | re.S)
_COURSE_FOLDER = re.compile(r"starter|kuimaze2?(-(main|master|[\d.]+))?", re.I)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = {"bin", "include", "lib", "lib64", "scripts", "share", *_ENVIRONMENT_MARKS}


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def is_other_archive(name: str) -> bool:
    return bool(_OTHER_ARCHIVE.fullmatch(name))


def is_unusable(name: str) -> bool:
    """Whether this is a document, video or archive: neither code nor an agent's data."""
    return is_zip(name) or is_other_archive(name) or bool(_DOCUMENT.fullmatch(name))


def is_course_material(name: str) -> bool:
    """Whether a folder is named like the starter or the course's package."""
    return bool(_COURSE_FOLDER.fullmatch(name))


def is_generated(names: Collection[str]) -> bool:
    """Whether a folder with these entries is a Python environment or this grader's output."""
    is_output = "results.json" in names and ("feedback.html" in names or "grades.csv" in names)
    return (is_output or _is_environment(names)) and not any(map(is_python, names))


def environment_parts(names: Collection[str]) -> set[str]:
    """The entries that `python -m venv .` made, in a folder that may also hold the code."""
    if not _is_environment(names):
        return set()
    return {name for name in names if name.lower() in _ENVIRONMENT_PARTS}


def _is_environment(names: Collection[str]) -> bool:
    return any(mark in names for mark in _ENVIRONMENT_MARKS)
