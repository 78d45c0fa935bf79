"""The HTML pages: single files that need no network and no script."""

import base64
import functools
import hashlib
import re
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from grader.cases.case import Case
from grader.cases.quality import Yardstick
from grader.core.records import Record
from grader.core.results import Results
from grader.figures import comparisons
from grader.figures.kinds import GridFigure
from grader.grading.disclosure import CaseView, View
from grader.intake.names import printable
from grader.reports import drawing, overview, story, words

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_KEPT = 64
_drawn: dict[tuple[int, Case | None], tuple[Record | None, Markup]] = {}


def feedback_page(view: View) -> str:
    """A student's page, or the staff's page on that student."""
    template = _environment().get_template("feedback.html")
    return template.render(view=view, result=view.result, causes=story.causes(view))


def index_page(results: Results) -> str:
    script = (_TEMPLATES / "index.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template("index.html")
    return template.render(results=results, script=Markup(script), script_digest=digest)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        words=words, story=story, overview=overview, figures=_figures, maze=_maze
    )
    environment.filters.update(prose=_prose, printable=printable, page=_page)
    environment.tests.update(falling_short=story.falls_short)
    return environment


def _prose(text: str) -> Markup:
    """Escaped, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _page(student: str) -> str:
    return f"{quote(student, safe='')}.html"


def _figures(case: CaseView) -> Markup:
    """A public case is on both of a student's pages, and is drawn once."""
    key = id(case.record), case.case
    if key not in _drawn:
        if len(_drawn) >= _MOST_KEPT:
            _drawn.clear()
        # Keeping the record keeps its id from being used again.
        _drawn[key] = case.record, _drawing(case)
    return _drawn[key][1]


def _drawing(case: CaseView) -> Markup:
    try:
        return Markup("".join(map(drawing.draw, case.figures)))
    except Exception as error:  # One student's odd answer must not cost the class its grades.
        note = "<p>The grader could not draw this case ({}). The score does not depend on it.</p>"
        return Markup(note).format(type(error).__name__)


def _maze(case: Case, title: str, caption: str) -> Markup:
    """A case with its optimal policy, if it is a grid."""
    return (
        _solved(case.yardstick, title, caption) if case.source and case.world.layout else Markup()
    )


@functools.lru_cache(maxsize=256)
def _solved(yardstick: Yardstick, title: str, caption: str) -> Markup:
    panel = comparisons.optimal_panel(yardstick)
    return Markup(drawing.draw(GridFigure(title, caption, yardstick.world, [panel])))
