"""Checks a learnt model against the counts of the agent's own steps, and names its mistake."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from grader.core.records import Finding
from grader.figures.comparisons import state_label
from grader.findings import common
from grader.findings.naming import Evidence, Mistake, name
from grader.sandbox.experience import Experience
from reference.model import Bools, Floats, Ints, World

_TOLERANCE = 1e-4
"""Absolute and relative. It allows for running means kept in float32."""
_LEAST_REFLECTED = 0.25
"""The share of actions whose likeliest outcome, in a wrong model, must be a move that was seen."""


class Estimate(NamedTuple):
    """Both arrays are indexed by state, action and next state."""

    probabilities: Floats
    rewards: Floats


@dataclass(frozen=True, eq=False)
class Tally:
    """Steps, counted by state, action and next state."""

    experience: Experience
    states: Ints
    counted: Bools
    """Which steps count."""

    @classmethod
    def of(cls, experience: Experience) -> Self:
        return cls(experience, experience.states.astype(np.intp), np.ones(len(experience), bool))

    @cached_property
    def counts(self) -> Floats:
        return self._summed(np.ones(len(self.states)))

    @cached_property
    def reward_sums(self) -> Floats:
        return self._summed(self.experience.rewards)

    @cached_property
    def tried(self) -> Bools:
        return np.asarray(self.counts.any(axis=2))

    @cached_property
    def estimate(self) -> Estimate:
        return Estimate(_shares(self.counts, 2), self.reward_sums / np.maximum(self.counts, 1))

    def is_reflected_in(self, theirs: Estimate) -> bool:
        """Whether a wrong model is near enough to these steps that solving it shows planning.

        A made-up model, such as one in which every action stays put, can be solved in one line.
        """
        leaves = (self.counts > 0) & ~np.eye(len(self.counts), dtype=bool)[:, None, :]
        likeliest = theirs.probabilities.argmax(axis=2, keepdims=True)
        seen = np.take_along_axis(leaves & (theirs.probabilities > 0), likeliest, axis=2)
        return bool(seen.sum() > _LEAST_REFLECTED * leaves.any(axis=2).sum())

    def _summed(self, weights: Floats) -> Floats:
        steps, model = self.experience, self.experience.model
        sums = np.zeros((model.n_states, model.n_actions, model.n_states))
        np.add.at(sums, (self.states, steps.actions, steps.next_states), weights * self.counted)
        return sums


def _shares(counts: Floats, axes: int | tuple[int, ...]) -> Floats:
    return np.asarray(counts / np.maximum(counts.sum(axis=axes, keepdims=True), 1))


def _with_probabilities(tally: Tally, probabilities: Floats) -> Estimate:
    return tally.estimate._replace(probabilities=probabilities)


def _one_outcome(tally: Tally, order: int) -> Estimate:
    """Count only each pair's first step (order 1) or its last (order -1)."""
    pairs = tally.states * tally.experience.model.n_actions + tally.experience.actions
    counted = np.zeros(len(pairs), bool)
    counted[np.unique(pairs[::order], return_index=True)[1]] = True
    return replace(tally, counted=counted[::order]).estimate


def _last_episode(tally: Tally) -> Estimate:
    counted = np.arange(len(tally.states)) >= tally.experience.episode_starts[-1]
    return replace(tally, counted=counted).estimate


def _never_advanced(tally: Tally) -> Estimate:
    steps = tally.experience
    starts = np.repeat(tally.states[steps.episode_starts], steps.episode_lengths)
    return replace(tally, states=starts).estimate


def _reset_ignored(tally: Tally) -> Estimate:
    states = np.concatenate([tally.states[:1], tally.experience.next_states[:-1]])
    return replace(tally, states=states).estimate


_OVER_NEXT_STATES = (
    "Divide each count by the number of times that you tried that action in that state. The "
    "probabilities of its next states then add up to 1."
)
_EVERY_STEP = "Count every one of your steps once, in one table that you keep for all episodes."

CATALOGUE: dict[Mistake, Callable[[Tally], Estimate]] = {
    Mistake(
        "counts-not-normalised",
        "Your `probabilities` holds counts, not probabilities.",
        _OVER_NEXT_STATES,
    ): lambda tally: _with_probabilities(tally, tally.counts),
    Mistake(
        "normalised-by-state",
        "You divide each count by the number of visits to the state, whichever action was taken.",
        _OVER_NEXT_STATES,
    ): lambda tally: _with_probabilities(tally, _shares(tally.counts, (1, 2))),
    Mistake(
        "normalised-over-actions",
        "You divide each count by a sum over the actions, not by a sum over the next states.",
        _OVER_NEXT_STATES,
    ): lambda tally: _with_probabilities(tally, _shares(tally.counts, 1)),
    Mistake(
        "normalised-by-all-steps",
        "You divide each count by the number of all your steps.",
        _OVER_NEXT_STATES,
    ): lambda tally: _with_probabilities(tally, _shares(tally.counts, (0, 1, 2))),
    Mistake(
        "counts-start-at-one",
        "Your counts start at 1, so moves that never happened get a probability too.",
        "Start the counts at 0. To avoid dividing by 0, skip the actions that you never tried.",
    ): lambda tally: _with_probabilities(tally, _shares(tally.counts + 1, 2)),
    Mistake(
        "outcomes-not-counted",
        "Your model makes all the outcomes that you saw equally likely.",
        "Count how often each outcome happened. Check for `= 1` where you meant `+= 1`.",
    ): lambda tally: _with_probabilities(tally, _shares(np.sign(tally.counts), 2)),
    Mistake(
        "latest-outcome-only",
        "Your model keeps only the latest outcome of each action, but an action can have several.",
        _EVERY_STEP,
    ): lambda tally: _one_outcome(tally, -1),
    Mistake(
        "first-outcome-only",
        "Your model keeps only the first outcome of each action, but an action can have several.",
        _EVERY_STEP,
    ): lambda tally: _one_outcome(tally, 1),
    Mistake(
        "last-episode-only", "Your counts start from 0 again in every episode.", _EVERY_STEP
    ): _last_episode,
    Mistake(
        "terminal-step-not-counted",
        "You do not count the step that ends an episode.",
        "That step often has the largest reward. Count it before you reset or leave the loop.",
    ): lambda tally: replace(tally, counted=~tally.experience.terminated).estimate,
    common.STATE_NOT_ADVANCED.reworded(
        "model", message="You count every step as if it were taken in the episode's first state."
    ): _never_advanced,
    common.RESET_STATE_IGNORED: _reset_ignored,
    Mistake(
        "rewards-summed",
        "Your `rewards` holds the sum of each transition's rewards, not their mean.",
        "Divide each sum by the number of times that you saw that transition.",
    ): lambda tally: tally.estimate._replace(rewards=tally.reward_sums),
    Mistake(
        "rewards-not-recorded",
        "All the entries of your `rewards` are zero.",
        "Record each step's reward, and make sure that the table holds floats, not whole numbers.",
    ): lambda tally: tally.estimate._replace(rewards=np.zeros_like(tally.counts)),
}
_UNKNOWN = Mistake(
    "unknown-mistake",
    "Your `probabilities` or your `rewards` are not those that your own steps give.",
    "Print one state's counts after a few steps, and work out its probabilities and mean rewards "
    "by hand.",
    context="counting",
)


def diagnose(world: World, tally: Tally, theirs: Estimate) -> Finding | None:
    """None if the model is right. Untried actions and impossible transitions may hold anything."""
    wrong = next(_differences(tally.tried, theirs, tally.estimate), None)
    if wrong is None:
        return None
    matches = (
        mistake.found()
        for mistake, estimate in CATALOGUE.items()
        if next(_differences(tally.tried, theirs, estimate(tally)), None) is None
    )
    return name(matches, _worked(world, tally, theirs, *wrong), _UNKNOWN)


def _differences(
    tried: Bools, theirs: Estimate, wanted: Estimate
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The table and index of each wrong entry; those of transitions that happen come first."""
    possible = tried[:, :, None] & (wanted.probabilities > 0)
    impossible = tried[:, :, None] & ~possible
    for table, where in (
        ("probabilities", possible),
        ("probabilities", impossible),
        ("rewards", possible),
    ):
        close = np.isclose(getattr(theirs, table), getattr(wanted, table), _TOLERANCE, _TOLERANCE)
        for index in np.argwhere(where & ~close):
            yield table, tuple(index.tolist())


def _worked(
    world: World, tally: Tally, theirs: Estimate, table: str, index: tuple[int, ...]
) -> Evidence:
    state, action, next_state = index
    seen, tries = tally.counts[index], tally.counts[state, action].sum()
    what, working = "probability", f"{seen:.0f} / {tries:.0f}"
    if table == "rewards":
        what, working = "reward", f"{tally.reward_sums[index]:.6g} / {seen:.0f}"
    return (
        ("State", state_label(world, state)),
        ("Action", f"{world.action_names[action]} (times tried: {tries:.0f})"),
        ("Next state", f"{state_label(world, next_state)} (times reached: {seen:.0f})"),
        (f"Expected {what}", f"{working} = {getattr(tally.estimate, table)[index]:.6g}"),
        ("Yours", f"{getattr(theirs, table)[index]:.6g}"),
    )
