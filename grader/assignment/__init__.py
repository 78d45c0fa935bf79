"""Assignments: the file that an instructor writes, and the cases that it gives."""
