"""kui-rl: the learner's table is read without disturbing it, and is never trusted."""

import numpy as np
import pytest
from edits import built, edited
from kui_learners import BEST, NEW, OLD, READ_OFF, on

ARRAY, ROW = "values = np.zeros((width, height, 4))", "return values[cell]"
LAYOUTS = {
    "by x and y": [],
    "by y and x": [(ARRAY, "values = np.zeros((height, width, 4))"), (ROW, f"{ROW[:-1]}[::-1]]")],
    "square": [(ARRAY, "values = np.zeros((20, 20, 4))"), (ROW, f"{ROW[:-1]}[::-1]]")],
    "float32": [(ARRAY, "values = np.zeros((width, height, 4), np.float32)")],
    "defaultdict": [(ARRAY, "values = defaultdict(lambda: np.zeros(4))")],
    "numbered": [
        (ARRAY, "cells = env.get_all_states(); values = np.zeros((len(cells), 4))"),
        (ROW, "return values[cells.index(cell)]"),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_table_is_read_from_any_layout(layout):
    short = edited(OLD, ("25_000", "500"))
    record = on("ledge", edited(short, *LAYOUTS[layout]))
    assert record.data["table_name"] == "values"
    assert record.data["rule"] == {
        "name": "q-learning",
        "alpha": 0.15,
        "gamma": 0.97,
        "constant": True,
    }
    if layout != "float32":  # Its rounding breaks ties in another way.
        assert record.data["table"] == on("ledge", short).data["table"]


def test_sarsa_is_told_from_q_learning_and_is_no_fault():
    record = on("classic", edited(NEW, (BEST, "q[after][next_action]"), ("< 0.3", "< 0.1")))
    assert record.data["rule"] == {"name": "sarsa", "alpha": 0.1, "gamma": 0.99, "constant": True}
    assert record.findings == ()


def test_the_table_is_pictured_beside_the_optimal_one():
    assignment, case = built("kui-rl", "classic")
    figures = assignment.parts[0].interface.figures(case, on("classic", NEW))
    panels = next(one for one in figures if one.title == "Action values").panels
    theirs, exact = (np.nanmax(panel.q[:4], axis=1) for panel in panels)
    assert theirs == pytest.approx(exact, abs=0.15)
    assert exact[3] == 1 and figures[-1].title == "Update rule"


SUSPICIOUS = """
import random, time
from collections import defaultdict
calls = []

class Loud(defaultdict):
    def __getattribute__(self, name):
        calls.append(name)
        return super().__getattribute__(name)

class Wrapper:
    def __init__(self):
        self.rows = Loud(lambda: Loud(float))
    def __getattribute__(self, name):
        calls.append(name)
        return super().__getattribute__(name)

class Key:
    def __hash__(self):
        return hash((1, 7))
    def __eq__(self, other):
        calls.append("eq")

def learn_policy(env):
    q_table, other = Wrapper(), {Key(): [0.0] * 4}
    UNWATCH
    cell = env.reset()[:2]
    for _ in range(600):
        action = random.randrange(4)
        seen, reward, done, _ = env.step(action)
        q_table.rows[cell][action] += reward
        cell = (env.reset() if done else seen)[:2]
    print(len(calls), dict.__repr__(q_table.rows), random.random(), time.time())
    return {}
"""


def test_watching_changes_nothing_that_the_agent_can_observe():
    watched, alone = (
        on("ledge", SUSPICIOUS.replace("UNWATCH", line))
        for line in ("pass", "env._stepper.observer = None")
    )
    assert watched.data["table_name"] == "q_table.rows" and "table_name" not in alone.data
    assert watched.output == alone.output != ""


@pytest.mark.parametrize(
    "report",
    [
        "7",
        "{'name': 'q', 'first_step': 2, 'updates': 'zz', 'table': ''}",
        "{'name': 'q', 'first_step': 2, 'updates': '00' * 40, 'table': '00'}",
        "{'name': 'q', 'first_step': 10**30, 'updates': '', 'table': '00' * 352}",
        "{'name': '<b>', 'first_step': 2, 'updates': '', 'table': '00' * 352}",
    ],
)
def test_a_malformed_self_report_is_ignored(report):
    record = on("classic", reporting(report))
    assert record.quality == on("classic", NEW).quality and "table" not in record.data


@pytest.mark.parametrize("updates", ["''", "'00' * 40", "'ff' * 4000", "'7f' * 4000"])
def test_a_nonsensical_self_report_never_breaks_a_grade(updates):
    report = f"{{'name': 'q', 'first_step': 0, 'updates': {updates}, 'table': '7f' * 352}}"
    record = on("classic", edited(reporting(report), (READ_OFF, "dict.fromkeys(q, 2)")))
    assert record.failure is None and record.data["rule"] is None


def reporting(report):
    patch = f"self.env._stepper.observer.__self__.report = lambda: {report}"
    return edited(NEW, ("q, state = ", f"{patch}; q, state = "))
