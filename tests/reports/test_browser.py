"""The pages in headless Chromium, at a phone's width."""

import contextlib

import pytest

from grader.core.records import Failure, Finding, Frame, Record
from grader.core.student import Student
from grader.reports.pages import feedback_page

HOSTILE = '"></pre></title><script>console.log(1)</script><img src=x>' + "W" * 150


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and checks that it fits, logs nothing and fetches nothing."""

    @contextlib.contextmanager
    def opened(html, **options):
        path, logged, fetched = tmp_path / "page.html", [], []
        path.write_text(html, encoding="utf-8")
        with browser.new_context(viewport={"width": 390, "height": 844}, **options) as context:
            page = context.new_page()
            page.on("console", lambda message: logged.append(message.text))
            page.on("pageerror", lambda error: logged.append(error))
            page.on("request", lambda request: fetched.append(request.url))
            page.goto(path.as_uri())
            yield page
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert (logged, fetched) == ([], [path.as_uri()])

    return opened


@pytest.mark.parametrize("staff", [False, True])
def test_hostile_text_stays_text_on_a_feedback_page(classroom, visit, staff):
    frame = Frame(file=HOSTILE, line=1, first_line=1, source=(HOSTILE,))
    failure = Failure(status="error", reason=HOSTILE, frames=(frame,), text=HOSTILE)
    finding = Finding(code="a", message="b", detail=f"`{HOSTILE}`", evidence=((HOSTILE, HOSTILE),))
    public = classroom.record(0.1, findings=(finding,), output=HOSTILE)
    options = {"student": Student(HOSTILE, HOSTILE), "notes": [HOSTILE]}
    view = classroom.view(public, Record(failure=failure), staff, **options)
    with visit(feedback_page(view), color_scheme="dark" if staff else "light") as page:
        page.locator("summary.case").first.click()
        assert page.locator("script, img").count() == 0
        assert page.locator("pre.output").inner_text() == HOSTILE
        assert page.locator("bdi").inner_text() == HOSTILE


def test_the_first_screen_has_the_score_the_cause_and_the_next_step(classroom, visit):
    view = classroom.view(classroom.record(0.1), classroom.record(0.8))
    with visit(feedback_page(view), java_script_enabled=False) as page:
        assert page.locator(".score").inner_text().startswith("0.5 / 1")
        box = page.locator(".cause .command").bounding_box()
        assert box["y"] + box["height"] < 844
