"""For students who work in a notebook: `check()` in a cell shows the feedback there."""

from grader.notebook.checking import check

__all__ = ["check"]
