"""Grading in continuous integration and on hosted autograders."""
