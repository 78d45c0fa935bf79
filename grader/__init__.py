"""Grades reinforcement-learning assignments."""
