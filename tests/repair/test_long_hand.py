"""A mistake is found at its own line in code that gives each step of a calculation a name."""

import pytest
from edits import edited
from mending import pointed

from grader.repair import judge

LEARNER = """\
import random


def learn(env, episodes, alpha, gamma, epsilon):
    table = [[0.0] * 4 for _ in range(env.observation_space.n)]
    for _ in range(episodes):
        here, _ = env.reset()
        while True:
            luck = random.random()
            if luck < epsilon:
                move = random.randrange(4)
            else:
                move = 0
                top = table[here][0]
                for other in range(4):
                    value = table[here][other]
                    if value > top:
                        top = value
                        move = other
            there, points, ended, cut_off, _ = env.step(move)
            row = table[there]
            best = max(row)
            later = gamma * best
            aim = points + later
            old = table[here][move]
            gap = aim - old
            change = alpha * gap
            new = old + change
            table[here][move] = new
            if ended or cut_off:
                break
            here = there
    return table
"""
PLANNER = """\
def solve(P, gamma):
    V = [0.0] * len(P)
    while True:
        largest = 0
        for s in P:
            scores = []
            for a in P[s]:
                total = 0
                for p, s2, r, _ in P[s][a]:
                    later = gamma * V[s2]
                    inside = r + later
                    share = p * inside
                    total = total + share
                scores.append(total)
            best = max(scores)
            change = abs(best - V[s])
            if change > largest:
                largest = change
            V[s] = best
        if largest < 1e-9:
            return V
"""
LEAVES = "            if ended or cut_off:\n                break\n"


@pytest.fixture(autouse=True)
def with_few_candidates(monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 40)


def added(graded):
    return [line[1:].strip() for line in graded.changed if line[0] == "+"]


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("row = table[there]", "row = table[here]", 21),
        ("later = gamma * best", "later = best", 23),
        ("gap = aim - old", "gap = old - aim", 26),
    ],
)
def test_the_line_of_the_faulty_step_is_mended_in_the_students_names(grade, right, wrong, line):
    graded = grade(edited(LEARNER, (right, wrong)))
    assert added(graded) == [right]
    (finding,) = graded.result.cases[0].findings
    assert f"line {line}" in finding.about_lines.lower()


@pytest.mark.parametrize(
    ("lost", "sentence"),
    [
        ("            table[here][move] = new\n", "After line 28, `new` is not stored"),
        ("                        top = value\n", "After line 18, `top` is not raised"),
    ],
)
def test_a_missing_line_is_put_back(grade, lost, sentence):
    graded = grade(edited(LEARNER, (lost, "")))
    assert graded.result.cases[0].findings[0].about_lines.startswith(sentence)
    assert len(added(graded)) == 1


def test_an_early_exit_is_moved_past_all_the_lines_of_the_update(grade):
    graded = grade(
        edited(LEARNER, (LEAVES, ""), ("            row =", LEAVES + "            row ="))
    )
    assert added(graded) == ["if ended or cut_off:", "break"]
    assert 21 in pointed(graded.result)["terminal-update-skipped"]


def test_a_name_that_is_used_twice_is_mended_where_it_is_set(grade):
    graded = grade(edited(PLANNER, ("abs(best - V[s])", "best - V[s]")), part="planning")
    assert added(graded) == ["change = abs(best - V[s])"]


def test_a_sum_keeps_the_form_in_which_it_was_written(grade):
    unweighted = (
        ("                    inside = r + later\n                    share = p * inside\n", ""),
        ("total + share", "total + r + p * later"),
    )
    graded = grade(edited(PLANNER, *unweighted), part="planning")
    assert added(graded) == ["total = total + p * (r + later)"]
