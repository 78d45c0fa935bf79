"""GitHub Actions: annotations on the student's lines, and the summary of the step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from grader.ci.account import account, headline
from grader.core.errors import HostError
from grader.grading.disclosure import View
from grader.intake.names import printable
from grader.reports import story

_MOST_ANNOTATIONS = 10
_MOST_ACCOUNTS = 20
"""Of a few KB each, well within the 1 MiB that a summary may have."""
_IN_MESSAGES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {":": "%3A", ",": "%2C"}


def annotations(view: View, submission: Path) -> Iterator[str]:
    """Workflow commands, one for each cause. Paths are relative to the working folder."""
    for cause in story.causes(view)[:_MOST_ANNOTATIONS]:
        frame = cause.frames[-1] if cause.frames else None
        properties = {"title": story.where(view, cause)}
        if path := _path(view, submission, frame.file if frame else None):
            properties |= {"file": path, "line": str(frame.line if frame else 1)}
        listed = ",".join(f"{k}={_escaped(v, _IN_PROPERTIES)}" for k, v in properties.items())
        message = "\n".join(filter(None, (cause.message, cause.detail, cause.error, cause.hint)))
        kind = "notice" if cause.is_advice else "error"
        yield f"::{kind} {listed}::{_escaped(message, _IN_MESSAGES)}"


def summary(view: View) -> str:
    """Markdown. What a submission wrote appears only in indented code blocks."""
    lines = [f"## {_text(view.assignment.config.title)}", "", f"{story.tally(view)}.", ""]
    lines += ["| Case | Result |", "|---|---|"]
    lines += [f"| {_text(case.name)} | {headline(case)} |" for case in view.result.cases]
    short = [case for case in view.cases if story.falls_short(case.result)]
    for case in short[:_MOST_ACCOUNTS]:
        lines += ["", f"### {_text(case.result.name)}", ""]
        lines += [f"    {line}" for line in account(view, case).splitlines()]
    return "\n".join([*lines, "", story.hidden_worth(view), ""])


def append_summary(view: View) -> None:
    """Does nothing outside GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as file:
                file.write(summary(view))
        except OSError as error:
            raise HostError(f"cannot write {path}: {error.strerror}") from error


def _path(view: View, submission: Path, file: str | None) -> str | None:
    entry = view.assignment.entries[0]
    path = submission if submission.suffix == ".py" else submission / (file or entry)
    return Path(os.path.relpath(path)).as_posix() if path.is_file() else None


def _escaped(text: str, codes: dict[str, str]) -> str:
    return "\n".join(map(printable, text.splitlines())).translate(str.maketrans(codes))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", printable(text))
