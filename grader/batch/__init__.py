"""Grades a class: schedules runs, keeps their records and writes the output folder."""
