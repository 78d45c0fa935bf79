"""Whose fault it is. The answer decides the exit code and whether anyone gets a zero."""


class UsageError(Exception):
    """The command, the assignment or a staff file is wrong. Exit 2; nobody is scored."""


class HostError(Exception):
    """The grader or its machine failed. Exit 3; the score is null, never zero."""


class Refusal(Exception):
    """One student's files cannot be graded. The message is shown to that student."""
