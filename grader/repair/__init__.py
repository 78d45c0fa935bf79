"""Finds the faulty lines of a submission, and the smallest change that is proved to fix it.

`attempt.repair` is the way in. The student's code is only parsed here; it runs in the sandbox.
"""
