"""Learners of weights for linear features."""
