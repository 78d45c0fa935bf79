"""Grades submissions: schedules their runs, scores them, and says who may see what."""
