"""Learners that count their steps into a model and then solve it."""
