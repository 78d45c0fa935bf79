"""Temporal-difference learners that return a table, which a replay of their steps must give."""
