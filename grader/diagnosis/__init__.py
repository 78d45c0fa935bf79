"""The checks and known mistakes that belong to one kind of task."""
