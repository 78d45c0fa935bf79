"""Grades reinforcement-learning assignments."""

__version__ = "0.1.0"
