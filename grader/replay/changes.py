"""A change to an algorithm: to its steps, its parameters or a named piece of its update.

A mistake is one, and so is a variant that textbooks allow. Changes that touch different things
compose.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.findings.naming import Mistake
from grader.replay.steps import Column, Steps
from reference.learners import Learner


@dataclass(frozen=True, eq=False)
class Change:
    columns: Mapping[str, Any] = field(default_factory=dict)
    """As `Steps.changed` takes them."""
    pieces: Mapping[str, Any] = field(default_factory=dict)
    """Methods and settings that take the place of the learner's own."""
    learner: type[Learner] | None = None
    """Another algorithm altogether."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """For the learner."""
    rewrite: Callable[[Steps], Steps] | None = None
    """For a change that no column describes."""
    where: Column | None = None
    """The steps that it applies to; by default all."""

    @functools.cached_property
    def touches(self) -> set[str]:
        return {*self.columns, *self.pieces, *self.parameters}

    def applied_to(self, steps: Steps) -> Steps:
        steps = self.rewrite(steps) if self.rewrite else steps
        return steps.changed(self.columns, self.where(steps) if self.where else None)


Changes = tuple[Change, ...]
Known = tuple[tuple[Mistake, Change], ...]
"""Mistakes, each once for every way in which it can be made."""


def columns(**new: Any) -> Change:
    return Change(columns=new)


def pieces(**new: Any) -> Change:
    return Change(pieces=new)


def known(mistake: Mistake, *ways: Change) -> Known:
    return tuple((mistake, way) for way in ways)


@dataclass(frozen=True, eq=False)
class Algorithm:
    learner: type[Learner]
    mistakes: Known
    needs: tuple[str, ...] = ("alpha", "gamma", "epsilon")
    """The parameters that it cannot do without."""
    variants: Mapping[str, Mapping[str, Change]] = field(default_factory=dict)
    """For each question on which textbooks differ, the answers. The usual one comes first."""
    by_state: bool = False
    """Whether it learns the state values of a policy that it is given."""
    monotone: bool = True
    """Whether higher values never lead to lower ones. An unseen action then leaves bounds."""
    one_step: bool = True
    """Whether each update changes only the row of the step that was just taken."""
    last_resort: Known = ()
    """Mistakes with unseen choices of their own. They fit many tables, and so are tried last."""
    impostors: Known = ()
    """Mistakes that the freedom left to the student would otherwise cover."""

    @property
    def tosses_coins(self) -> bool:
        return self.learner.tosses_coins

    @property
    def needs_search(self) -> bool:
        """Whether its unseen choices can be checked only by trying them all."""
        return self.tosses_coins or (self.learner.on_policy and not self.monotone)
