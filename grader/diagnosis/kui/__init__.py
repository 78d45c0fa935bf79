"""Learners that choose their own method and return only a policy."""
