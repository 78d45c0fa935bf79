"""Drives `evaluate(env, policy, episodes, alpha, gamma)`, which returns state values."""

from types import ModuleType

from grader.inside.drivers import answers, learn

run = learn.run


def form(module: ModuleType) -> str:
    answers.entry(module, "evaluate")
    return "evaluate"
