"""The pages in headless Chromium, at a phone's width."""

import contextlib
import math

import pytest
from shown import GRID, STEP

from grader.core.records import (
    Failure,
    Finding,
    Frame,
    Line,
    Record,
    Training,
    TrainingStep,
)
from grader.core.student import Student
from grader.findings import common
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


def wrong_update(classroom, steps=20, wrong=2, theirs=0.3451, run=STEP.run, **options):
    """The page of a learner whose values go wrong at this index of its steps."""

    def step(index):
        right = ((0, 1, index + 0.5),)
        own = ((0, 1, theirs),) if index >= wrong else right
        moved = {"state": 0, "action": 1, "reward": -1, "next_state": 1}
        return TrainingStep(episode=1, step=index + 1, right=right, theirs=own, **moved)

    training = Training(
        run=run,
        grid=GRID,
        action_names=("up", "right", "down", "left"),
        columns=4,
        initial_value=0,
        steps=tuple(map(step, range(steps))),
        first_wrong=wrong,
    )
    shown = {"step": STEP, "lines": (Line(file="rl_agent.py", line=2),)}
    record = classroom.record(0.1, findings=(common.NO_DISCOUNT.found().model_copy(update=shown),))
    public = record.model_copy(update={"training": training})
    return feedback_page(classroom.view(public, record, **options))


def test_the_first_screen_has_the_score_the_line_and_the_step_without_scripts(classroom, visit):
    with visit(wrong_update(classroom), java_script_enabled=False) as page:
        assert page.locator(".score").inner_text().startswith("0 / 1")
        assert "target = reward + best" in page.locator(".cause mark").inner_text()
        assert STEP.working in page.locator(".step").inner_text()
        for part in (".cause mark", ".step svg", ".step dl"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] < 844
        page.get_by_text("Step through your training").click()
        assert page.locator(".slider tr").last.inner_text().split()[-2:] == ["2.5", "✕0.3451"]


def test_the_slider_works_by_keyboard(classroom, visit):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.locator(".told").inner_text(), page.locator(".wrong").count()

    with visit(wrong_update(classroom), color_scheme="dark") as page:
        told, wrong = press("Tab", "Tab", "Enter", "Tab", "Tab", "ArrowRight")
        assert told.startswith("Step 2 of") and told.endswith("1.5, which is right.") and not wrong
        told, wrong = press("End", "Tab", "Tab", "Enter")
        assert (
            told.startswith("Step 3 of")
            and told.endswith("0.3451, but it should be 2.5.")
            and wrong
        )


def test_a_long_training_is_cut_around_its_first_wrong_step(classroom, visit):
    html = wrong_update(classroom, steps=9000, wrong=8000, theirs=math.nan)
    assert len(html) < 150_000
    with visit(html) as page:
        page.get_by_text("Step through your training").click()
        page.get_by_text("Go to the first wrong step").click()
        assert page.locator(".told").inner_text().endswith("NaN, but it should be 8000.5.")


def test_hostile_code_stays_text_in_a_listing(classroom, visit):
    source = f"pass\n{HOSTILE}\n".encode()
    with visit(wrong_update(classroom, source=source, run=f"'{HOSTILE}")) as page:
        assert page.locator(".cause mark code").inner_text() == HOSTILE
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_no_text_is_too_small_to_read_on_a_phone(classroom, visit):
    smallest = """Math.min(...[...document.querySelectorAll("svg text")].map(
        (text) => parseFloat(getComputedStyle(text).fontSize) * Math.abs(
            text.getScreenCTM().a || text.getScreenCTM().b)))"""
    with visit(wrong_update(classroom)) as page:
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert page.locator("figure").count() >= 3 and page.evaluate(smallest) >= 10
