"""Planners that are given the model and return a policy."""
