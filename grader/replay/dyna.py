"""Dyna-Q as Q-learning on more steps: after each real one, the remembered ones that it lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from grader.findings.naming import Mistake
from grader.replay.changes import Change, Known, columns, known
from grader.replay.exercise import Answer
from grader.replay.steps import Steps
from reference.model import Ints

NEVER_TRIED = -1

_ARITHMETIC = {"alpha", "gamma", "terminated", "reward", "new_value", "next_value", "on_policy"}
"""What a second copy of the update, written for planning, can get wrong."""
_OWN_NAMES = "Give the planning loop variables of its own, apart from those of the real step."


def with_planning(real: Steps, answer: Answer) -> Steps:
    """Only the real steps, unless the list has `planning_steps` pairs for each of them."""
    each, planned = real.given["planning_steps"], answer.planned
    if not planned or len(planned) != len(real) * each:
        return real
    return _merged(real, np.array(planned).reshape(len(real), each))


def recalled(
    real: Steps,
    picks: Ints,
    keep_first: bool = False,
    led_to: Callable[[Steps], Ints] | None = None,
) -> tuple[Steps, Ints]:
    """The real steps as the agent took them to be, and the one that it recalls for each pick.

    With `led_to`, it takes itself to be in that column of the last step that it recalled.
    """
    n_actions, episodes = real.given["n_actions"], real.episode.tolist()
    real = replace(real, state=real.state.copy())
    memory = np.full(
        max(picks.max(), (real.next_state.max() + real.state.max() + 1) * n_actions) + 1,
        NEVER_TRIED,
    )
    sources = np.empty_like(picks)
    for now, pairs in enumerate(picks):
        if led_to and now and episodes[now] == episodes[now - 1]:
            real.state[now] = led_to(real)[sources[now - 1, -1]]
        pair = real.state[now] * n_actions + real.action[now]
        if not keep_first or memory[pair] == NEVER_TRIED:
            memory[pair] = now
        sources[now] = memory[pairs]
    return real, sources


def picks_of(steps: Steps) -> Ints:
    """The flat pair of each planned update, with a row for each real step."""
    pairs = steps.state * steps.given["n_actions"] + steps.action
    return np.asarray(pairs[steps.planned].reshape(np.count_nonzero(~steps.planned), -1))


def _merged(real: Steps, picks: Ints, **how: object) -> Steps:
    """A pair that was never tried has no reward to recall, so no table can follow from it."""
    believed, sources = recalled(real, picks, **how)  # type: ignore[arg-type]
    now = np.arange(len(real))
    order = np.column_stack([now, sources]).ravel()
    steps, planned = believed[order], np.arange(len(order)) % (picks.shape[1] + 1) > 0
    when = believed[now.repeat(picks.shape[1] + 1)]
    state, action = steps.state.copy(), steps.action.copy()
    state[planned], action[planned] = divmod(picks.ravel(), real.given["n_actions"])
    reward = np.where(order == NEVER_TRIED, np.nan, steps.reward)
    timing = {name: getattr(when, name) for name in ("episode", "number", "alpha", "epsilon")}
    return replace(steps, state=state, action=action, reward=reward, planned=planned, **timing)


def _recalling(**how: object) -> Change:
    def rewrite(steps: Steps) -> Steps:
        return (
            _merged(steps[~steps.planned], picks_of(steps), **how) if steps.planned.any() else steps
        )

    return Change(rewrite=rewrite)


def _of_the_real_step(name: str, steps: Steps) -> np.ndarray:
    return np.asarray(getattr(steps, name)[~steps.planned][np.cumsum(~steps.planned) - 1])


_OWN: Known = (
    *known(
        Mistake(
            "memory-keeps-first-outcome",
            "Your model keeps what an action did the first time, not what it did most recently.",
            "Store the outcome after every real step, so that it replaces the old one.",
        ),
        _recalling(keep_first=True),
    ),
    *known(
        Mistake(
            "planning-overwrites-state",
            "After planning, your code takes the agent to be in a state from its model.",
            _OWN_NAMES,
        ),
        _recalling(led_to=lambda steps: steps.state),
        _recalling(led_to=lambda steps: steps.next_state),
    ),
    *known(
        Mistake(
            "planning-uses-real-step",
            "Your planned updates take their reward or next state from the latest real step.",
            _OWN_NAMES,
        ),
        *(
            Change({name: partial(_of_the_real_step, name) for name in names.split()})
            for names in (
                "reward",
                "next_state",
                "next_state terminated",
                "reward next_state terminated",
            )
        ),
    ),
    *known(
        Mistake(
            "planning-not-applied",
            "The planned updates that your code lists do not change its table.",
            "Check that you store the new value, and in the table that you return.",
        ),
        columns(skipped=lambda steps: steps.planned),
    ),
    *known(
        Mistake(
            "real-update-skipped",
            "Your code learns only from planned steps, and not from the real ones.",
            "After a real step, first make the Q-learning update for it, and then plan.",
        ),
        columns(skipped=lambda steps: ~steps.planned),
        columns(skipped=lambda steps: ~steps.planned & steps.planned.any()),
    ),
)


def mistakes(of_q_learning: Known) -> Known:
    """Its own, and those that it makes only in its planned updates."""
    only_planned = tuple(
        (_in_planning(mistake), replace(way, where=lambda steps: steps.planned))
        for mistake, way in of_q_learning
        if way.touches <= _ARITHMETIC and not way.learner
    )
    return _OWN + only_planned


def _in_planning(mistake: Mistake) -> Mistake:
    return mistake.reworded(
        "planned", message=f"{mistake.message} Only your planned updates do this."
    )
