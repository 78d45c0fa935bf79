"""Whether a learner that evaluates a policy took the actions that the policy chose."""

import functools

import numpy as np

from grader.core.records import Finding
from grader.figures.comparisons import state_label
from grader.findings.naming import RUN, Mistake
from grader.replay.chance import is_beyond_luck
from grader.replay.runs import Run
from reference.model import Ints, World
from reference.planning import solve
from reference.policies import epsilon_greedy

_OWN_ACTIONS = Mistake(
    "policy-not-followed",
    "Your agent takes actions that `policy` did not choose, so its values are another policy's.",
    "Call `policy` at each step, with the state that the agent is in.",
)
_CACHED = Mistake(
    "policy-cached",
    "Your agent always takes the same action in a state, though `policy` is sometimes random.",
    "Call `policy` again at each step. A stored answer is another policy, with other values.",
)


@functools.lru_cache(maxsize=256)
def usual_actions(world: World) -> Ints:
    """What the policy does when it does not act at random."""
    return solve(world.model).policy


def fault(run: Run) -> Finding | None:
    return _stale_actions(run) if run.setting.given["epsilon"] else _other_action(run)


def _other_action(run: Run) -> Finding | None:
    world, steps = run.setting.world, run.real_steps
    due = usual_actions(world)[steps.state]
    for index in np.flatnonzero(steps.move != due)[:1]:
        evidence = (
            (RUN, run.setting.place),
            ("State", state_label(world, steps.state[index])),
            ("Expected", world.action_names[due[index]]),
            ("Yours", world.action_names[steps.move[index]]),
        )
        return _OWN_ACTIONS.found(evidence=evidence)
    return None


def _stale_actions(run: Run) -> Finding | None:
    """A fresh draw repeats the last action in its state only as often as the policy takes that."""
    world, steps = run.setting.world, run.real_steps
    order = np.argsort(steps.state, kind="stable")
    states, actions = steps.state[order], steps.move[order]
    again = np.flatnonzero(states[1:] == states[:-1])
    states, last, repeated = states[again], actions[again], actions[again] == actions[again + 1]
    usual = usual_actions(world)
    chances = epsilon_greedy(world.model, usual, run.setting.given["epsilon"])[states, last]
    # Counted apart, since the many usual actions would drown the few random ones.
    for kind in (last == usual[states], last != usual[states]):
        if is_beyond_luck(repeated[kind], chances[kind]):
            counts = (
                ("Visits to a state that it had been in", f"{kind.sum():,}"),
                ("Your agent repeated its last action there", f"{repeated[kind].sum():,} times"),
                ("The policy would repeat it", f"about {chances[kind].sum():,.0f} times"),
            )
            return (_CACHED if repeated.all() else _OWN_ACTIONS).found(evidence=counts)
    return None
