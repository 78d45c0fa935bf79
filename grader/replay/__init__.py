"""Checks a learner by feeding the steps that it took to the reference algorithm."""
