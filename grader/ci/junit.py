"""JUnit XML, as GitLab and the GitHub actions that read it expect."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.ci.case_text import explanation, headline
from grader.core.phrases import printable
from grader.core.results import CaseResult, Results
from grader.grading.disclosure import View

if TYPE_CHECKING:
    from grader.authoring.validation import Verdict

_KINDS = {"passed": "", "skipped": "skipped", "grader_error": "error"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class _Test(NamedTuple):
    name: str
    kind: str
    """The element that marks it; empty for a pass."""
    message: str
    text: str


def of_check(view: View) -> bytes:
    tests = [_test(case.result, explanation(view, case)) for case in view.cases]
    return _document({view.assignment.config.title: tests})


def of_class(results: Results) -> bytes:
    """A suite for each student. It holds nothing that describes a hidden world."""
    suites = {
        one.id: [_test(case, _summary(case)) for case in one.cases] for one in results.submissions
    }
    return _document(suites)


def of_validation(title: str, verdicts: Mapping[str, "Verdict"]) -> bytes:
    tests = [
        _Test(name, "" if one.holds else "failure", one.lines[0], "\n".join(one.lines))
        for name, one in verdicts.items()
    ]
    return _document({title: tests})


def _summary(case: CaseResult) -> str:
    if case.hidden:  # Its reason names a line, which a submission can choose to spell the maze.
        return headline(case)
    findings = (finding.message for finding in case.findings if not finding.staff_only)
    return "\n".join(filter(None, (headline(case), case.reason, *findings)))


def _test(case: CaseResult, text: str) -> _Test:
    return _Test(case.label, _KINDS.get(case.status, "failure"), headline(case), text)


def _document(suites: Mapping[str, Sequence[_Test]]) -> bytes:
    root = Element("testsuites", _counts([test for tests in suites.values() for test in tests]))
    for title, tests in suites.items():
        suite = SubElement(root, "testsuite", _counts(tests), name=printable(title))
        for test in tests:
            case = SubElement(suite, "testcase", classname=printable(title), name=test.name)
            if test.kind:
                mark = SubElement(case, test.kind, message=printable(test.message))
                mark.text = _legal(test.text.splitlines())
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _counts(tests: Sequence[_Test]) -> dict[str, str]:
    kinds = [test.kind for test in tests]
    return {"tests": str(len(tests))} | {key: str(kinds.count(k)) for key, k in _COUNTS.items()}


def _legal(lines: Iterable[str]) -> str:
    """XML forbids most control characters."""
    return "\n".join(map(printable, lines))
