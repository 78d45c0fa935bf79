"""The HTML pages."""

from grader.disclosure import View
from grader.results import Results


def feedback_page(view: View) -> str:
    return repr([case.figures and 0 for case in view.cases])


def index_page(results: Results) -> str:
    return results.title
