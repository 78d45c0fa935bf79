"""Whether the policy is asked anew. The update is tested with the other tabular learners."""

import edits
import pytest

NAME = "td-evaluation"
LOOP = "    for _ in range(episodes):\n"


def graded(case, *changes):
    return edits.graded(NAME, case, edits.solution(NAME, *changes))


@pytest.mark.parametrize("case", ["classic", "small", "medium", "large"])
def test_asking_once_for_each_state_loses_the_update(case):
    stored = "    stored = [policy(state) for state in range(len(values))]\n"
    view = graded(case, ("policy(state)", "stored[state]"), (LOOP, stored + LOOP))
    assert (edits.codes(view), edits.credits(view)["update"]) == (["policy-cached"], 0)


def test_asking_once_an_episode_is_not_following_the_policy():
    view = graded(
        "classic",
        ("policy(state)", "stored[state]"),
        (LOOP, LOOP + "        stored = [policy(state) for state in range(len(values))]\n"),
    )
    assert edits.codes(view) == ["policy-not-followed"]


def test_asking_more_often_than_needed_costs_nothing():
    view = graded("small", ("policy(state)", "[policy(state), policy(state)][1]"))
    assert (view.result.points, edits.codes(view)) == (1, [])
