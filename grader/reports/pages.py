"""The HTML pages: single files that need no network, and can be read without scripts."""

import base64
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from grader.core.phrases import counted, format_number, joined, printable
from grader.core.records import WorkedStep
from grader.figures import comparisons
from grader.figures.kinds import GridFigure
from grader.grading.disclosure import CaseView, View
from grader.reports import (
    causes,
    html_figure,
    listing,
    outline,
    pictures,
    slider,
    svg_maze,
    words,
    worked_step,
)
from reference.planning import DivergenceError

_TEMPLATES = Path(__file__).with_name("templates")


class Script(NamedTuple):
    text: Markup
    digest: str
    """The page's policy allows no script but those with these digests."""


def feedback_page(view: View) -> str:
    return render("feedback.html", view=view)


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(context)


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    modules = causes, pictures, listing, outline, slider, words, worked_step
    made.globals.update({module.__name__.rpartition(".")[2]: module for module in modules})
    made.globals.update(counted=counted, joined=joined, format_number=format_number)
    made.globals.update(css=_css, highlighted=highlighted)
    made.globals.update(
        case_pictures=_case_pictures, cause_picture=_cause_picture, step_picture=_step
    )
    made.filters.update(prose=_prose, printable=printable, page=_page, script=_script)
    made.filters.update(single_quoted=_single_quoted, training=pictures.training)
    return made


def highlighted(lines: list[str]) -> list[Markup]:
    """Python code in colours. No line may hold a line break."""
    return list(map(Markup, listing.highlighted("\n".join(lines))))[: len(lines)]


@functools.cache
def _css(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


@functools.cache
def _script(name: str) -> Script:
    text = (_TEMPLATES / name).read_text(encoding="utf-8")
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def _prose(text: str) -> Markup:
    return Markup(html_figure.prose(str(text)))


def _single_quoted(text: str) -> Markup:
    """For an attribute in single quotes, where JSON's double quotes can stay as they are."""
    return Markup(str(escape(text)).replace("&#34;", '"'))


def _page(student: str) -> str:
    return f"{quote(student, safe='')}.html"


def _step(step: WorkedStep) -> Markup:
    return Markup(svg_maze.draw_step(step, step.grid) if step.grid else "")


def _cause_picture(cause: causes.Cause) -> Markup:
    return _drawn(lambda: html_figure.draw(one) if (one := pictures.figure_for(cause)) else "")


def _case_pictures(case: CaseView) -> Markup:
    """Staff are shown the hidden maze of a run that left nothing to draw."""
    if case.failure and case.case and case.case.source and case.case.world.layout:
        caption = "The run gave no answer to draw on it."
        try:
            panels = [comparisons.optimal_panel(case.case.yardstick)]
        except DivergenceError:  # A planner's world needs no optimum without its part's gamma.
            return Markup()
        return Markup(
            html_figure.draw(GridFigure("The hidden maze", caption, case.case.world, panels))
        )
    return _drawn(lambda: "".join(map(html_figure.draw, pictures.figures(case))))


def _drawn(draw: Callable[[], str]) -> Markup:
    try:
        return Markup(draw())
    except Exception as error:  # One student's odd answer must not cost the class its grades.
        note = "<p>The grader could not draw this case ({}). The score does not depend on it.</p>"
        return Markup(note).format(type(error).__name__)
