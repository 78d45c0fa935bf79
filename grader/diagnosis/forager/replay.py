"""Replays a rabbit's lives through its memory, rightly or mistakenly."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from grader.replay import episodes
from grader.sandbox.experience import Experience
from reference.forager import Meadow, remembered, running_mean
from reference.model import Floats, Ints

TOLERANCE = 1e-4
"""Relative to the largest value. It allows for averages kept in float32."""


@dataclass(frozen=True)
class MemoryRule:
    """How visits become values. The defaults are right, and each mistake changes one field."""

    memory: int
    decay: float
    weigh: Callable[[Sequence[float], float], float] = remembered
    fold: Callable[[float, float, int], float] = running_mean
    visited: Literal["results", "origins", "observed"] = "results"
    follows: Literal["changes", "energies"] = "changes"
    delay: int = 0
    """How many steps after a visit its memory begins."""
    at_the_end: Literal["drop", "count", "carry on"] = "drop"
    """What becomes of the visits whose memory is not full when a life ends."""
    forgets: bool = False


class Visit(NamedTuple):
    step: int
    state: int
    followed: list[float]
    worth: float
    value: float
    """The state's, once this visit counts."""


@dataclass(frozen=True, eq=False)
class MeadowRun:
    """One run: what the rabbit went through, and what it returned for each position."""

    meadow: Meadow
    experience: Experience
    labels: Floats
    """As `compress` gave them, but one label for those that share a place among the values."""
    position_values: Floats

    @cached_property
    def compressed(self) -> Ints:
        """Each position's compressed state, numbered from 0 in the order of the labels."""
        return np.unique(self.labels, return_inverse=True)[1]

    @cached_property
    def values(self) -> Floats:
        """Those returned, by compressed state."""
        return self.position_values[np.unique(self.labels, return_index=True)[1]]

    @cached_property
    def results(self) -> Ints:
        """For each step, the position that each of the nine moves would have led to."""
        return np.asarray(self.meadow.results[self.experience.states])

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return episodes.spans(self.experience)

    @cached_property
    def energies(self) -> Floats:
        """After each step, summed in the same order as the environment does."""
        changes = self.experience.rewards
        lives = (np.cumsum([self.meadow.energy, *changes[a:b]])[1:] for a, b in self.spans)
        return np.concatenate([np.zeros(0), *lives])

    def label(self, state: int) -> str:
        return f"{np.unique(self.labels)[state]:g}"

    def visits(self, rule: MemoryRule) -> Iterator[Visit]:
        """In the order in which they count."""
        states = self.compressed[self._positions(rule)].tolist()
        signal = (self.energies if rule.follows == "energies" else self.experience.rewards).tolist()
        tally: dict[int, tuple[float, int]] = defaultdict(lambda: (0.0, 0))
        for first, end in [(0, len(states))] if rule.at_the_end == "carry on" else self.spans:
            if rule.forgets:
                tally.clear()
            unfinished = 0 if rule.at_the_end == "count" else rule.memory + rule.delay - 1
            for step in range(first, end - unfinished):
                followed = signal[step + rule.delay : min(end, step + rule.delay + rule.memory)]
                worth, (value, count) = rule.weigh(followed, rule.decay), tally[states[step]]
                value = rule.fold(value, worth, count + 1)
                tally[states[step]] = value, count + 1
                yield Visit(step, states[step], followed, worth, value)

    def replay(self, rule: MemoryRule) -> Floats:
        """The value of each compressed state at the end."""
        values, since = np.zeros(len(self.values)), self.spans[-1][0] if rule.forgets else 0
        for visit in self.visits(rule):
            if visit.step >= since:
                values[visit.state] = visit.value
        return values

    def fits(self, rule: MemoryRule) -> bool:
        replayed = self.replay(rule)
        gaps = np.abs(self.position_values - replayed[self.compressed])
        return bool((gaps <= TOLERANCE * np.abs(replayed).max()).all())

    def _positions(self, rule: MemoryRule) -> Ints:
        seen = self.experience
        if rule.visited == "results":
            return np.asarray(self.meadow.results[seen.states, seen.actions])
        states = seen.states if rule.visited == "origins" else seen.next_states
        return np.asarray(states % len(self.labels))
