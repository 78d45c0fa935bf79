"""kui-rl: policies that were not learnt are flagged, and shuffled actions defeat them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from edits import built, codes, edited, run
from kui_learners import NEW, on

import reference
from grader.cases.controls import controls_of

FIXTURE = Path(__file__).parents[1] / "fixtures" / "kui_shortcut" / "rl_agent.py"
PLANNER = FIXTURE.read_text(encoding="utf-8")
HARD_CODED = """
def learn_policy(env):
    return {s: "URDL".index(["RRRU", "UUUU", "ULLL"][s.y][s.x]) for s in env.get_all_states()}
"""


@pytest.mark.parametrize(("maze", "source"), [("ledge", PLANNER), ("classic", HARD_CODED)])
def test_a_policy_better_than_its_experience_is_flagged_to_staff(maze, source):
    record = on(maze, source)
    assert record.quality > 0.99
    assert [(f.code, f.staff_only) for f in record.findings] == [("better-than-experience", True)]


def unshuffled(case):
    return replace(case, parameters=case.parameters.model_copy(update={"shuffle_actions": False}))


@pytest.mark.parametrize("maze", ["tiny", "small", "medium"])
def test_planning_without_learning_earns_nothing_where_actions_are_shuffled(maze):
    assignment, case = built("kui-rl", maze)
    assert run(assignment, unshuffled(case), PLANNER).quality > 0.99
    record = run(assignment, case, PLANNER)
    assert record.quality < 0.3 and codes(record) == ["assumes-directions"]
    assert run(assignment, case, NEW).quality > 0.9


def test_a_shuffled_maze_is_the_same_problem_with_its_actions_renamed():
    _, case = built("kui-rl", "long-way")
    controls = controls_of(case, shuffled=True)
    plain, shuffled = (reference.solve(one) for one in (case.world.model, controls.model("exit")))
    assert controls.table(shuffled.q) == pytest.approx(plain.q)
    assert (controls.directions != np.arange(4)).any(axis=1).mean() > 0.5
    assert controls.directions[0, [0, 2, 3]].tolist() == [0, 2, 3]  # These point at walls.


def test_practising_only_its_route_does_not_hide_a_planner():
    rehearse = """
        policy = {state: max(Action, key=lambda a: q(state, a)) for state in values}
        for _ in range(3):
            state = self.env.reset()
            while state:
                state = self.env.step(policy[state])[0]
        return policy
    """
    known = "{(10, 0): 1, (4, 5): -1, (5, 3): -1, (6, 1): -1}.get(tuple(state), -0.04)"
    source = edited(PLANNER, ("self.reward(state) for", f"{known} for"), ("(60)", "(80)"))
    source = source[: source.index("        return {state: max(Action")] + rehearse
    assignment, case = built("kui-rl", "long-way")
    (finding,) = run(assignment, unshuffled(case), source).findings
    assert finding.code == "better-than-experience" and "never acted" in finding.detail
