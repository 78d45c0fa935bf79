"""GitHub Actions: annotations on the student's lines, and the summary of the step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from grader.ci.case_text import explanation, headline
from grader.core.errors import HostError
from grader.core.phrases import printable
from grader.grading.disclosure import View
from grader.reports import causes, listing, outline

_MOST_ANNOTATIONS = 10
_MOST_EXPLAINED = 20
"""Of a few KB each, well within the 1 MiB that a summary may have."""
_IN_MESSAGES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTIES = _IN_MESSAGES | {":": "%3A", ",": "%2C"}


def annotations(view: View, submission: Path) -> Iterator[str]:
    """Workflow commands, one for each cause. Paths are relative to the working folder."""
    for cause in causes.causes(view)[:_MOST_ANNOTATIONS]:
        finding, title = cause.finding, (causes.about(cause), causes.where(view, cause))
        properties = {"title": ": ".join(filter(None, title)), **_place(view, cause, submission)}
        listed = ",".join(f"{k}={_escaped(v, _IN_PROPERTIES)}" for k, v in properties.items())
        texts = (
            cause.headline,
            cause.about_lines,
            finding.detail,
            cause.error,
            finding.hint,
            cause.guess,
        )
        message = "\n".join(filter(None, texts))
        kind = "notice" if cause.is_advice else "error"
        yield f"::{kind} {listed}::{_escaped(message, _IN_MESSAGES)}"


def summary(view: View) -> str:
    """Markdown. What a submission wrote appears only in indented code blocks."""
    lines = [f"## {_text(view.assignment.config.title)}", "", f"{outline.tally(view.cases)}.", ""]
    lines += ["| Case | Result |", "|---|---|"]
    lines += [f"| {_text(case.label)} | {headline(case)} |" for case in view.result.cases]
    short = [case for case in view.cases if case.falls_short]
    for case in short[:_MOST_EXPLAINED]:
        lines += ["", f"### {_text(case.result.label)}", ""]
        lines += [f"    {line}" for line in explanation(view, case).splitlines()]
    return "\n".join([*lines, "", outline.hidden_worth(view), ""])


def append_summary(view: View) -> None:
    """Does nothing outside GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as file:
                file.write(summary(view))
        except OSError as error:
            raise HostError(f"cannot write {path}: {error.strerror}") from error


def _place(view: View, cause: causes.Cause, submission: Path) -> dict[str, str]:
    """The first line to change. GitHub cannot point into a notebook's cell, so that gets none."""
    first = next(iter(listing.of_cause(view, cause) or listing.of_guess(view, cause)), None)
    file = first.file if first else cause.cases[0].part.file
    handed_in = view.files.origins.get(file, file) if view.files else file
    path = submission / handed_in if submission.is_dir() else submission
    if not path.is_file() or path.suffix == ".zip":
        return {}
    rows = first.rows if first and first.cell is None else ()
    line = next((row.number for row in rows if row.marked), 1)
    return {"file": Path(os.path.relpath(path)).as_posix(), "line": str(line)}


def _escaped(text: str, codes: dict[str, str]) -> str:
    return "\n".join(map(printable, text.splitlines())).translate(str.maketrans(codes))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", printable(text))
