"""A worked step for tests, and all that a student can be shown of a view."""

from pathlib import Path

from grader.ci import github, gradescope, junit
from grader.ci.case_text import explanation
from grader.core.records import Grid, WorkedStep
from grader.reports.pages import feedback_page
from grader.reports.terminal import print_check

GRID = Grid(layout=("S.G", ".#."), cells=((0, 0), (0, 1), (0, 2), (1, 0), (1, 2)))
STEP = WorkedStep(
    public=True,
    run="a small test maze, with alpha 0.29 and gamma 0.79",
    grid=GRID,
    episode=2,
    step=1,
    state=0,
    action="right",
    reward=-1,
    next_state=1,
    formula="Q(s, a) + alpha * (r + gamma * max Q(s', a') - Q(s, a))",
    working="-0.29 + 0.29 * (-1 + 0.79 * 2.9 - (-0.29))",
    expected=0.16849,
    theirs=0.3451,
)


def outputs(view, cases, capsys):
    """Mail and the course systems' exports attach the page."""
    print_check(view)
    return {
        "page": feedback_page(view),
        "terminal": capsys.readouterr().out,
        "results.json": view.result.model_dump_json(),
        "pytest": explanation(view, view.cases[0]),
        "JUnit": junit.of_check(view).decode(),
        "GitHub": "\n".join([github.summary(view), *github.annotations(view, Path())]),
        "Gradescope": gradescope.results_json(view, cases),
    }
