"""A student's program as the search sees it: its text, its statements, and their names."""
