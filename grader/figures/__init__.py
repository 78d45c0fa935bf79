"""The pictures of a run, as data. `grader.reports` draws them."""
