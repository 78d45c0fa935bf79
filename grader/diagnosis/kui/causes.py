"""The findings for one `kui-rl` run: one cause, the most particular that behaviour proves."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.cases.quality import MISSING, Yardstick
from grader.core.records import Finding, WorkedStep
from grader.core.rounding import stored
from grader.diagnosis.kui.policy import SWAPPED, missing_states
from grader.diagnosis.kui.training import GAMMA_TOO_SMALL, PoorTraining, goals_reached
from grader.diagnosis.kui.update_lines import update_lines
from grader.diagnosis.kui.updates import MISTAKES, Q_LEARNING, SARSA, UpdateRule, Watched
from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay.worked_steps import change_in_numbers, grid_of
from grader.sandbox.experience import Experience
from grader.sandbox.source import Source
from reference.formulas import td_update
from reference.learners import QLearning
from reference.model import Bools, Ints, Model
from reference.planning import Solution, solve

_LEAST_STATES = 5
_NEARLY_ONE = 1 - 1e-6

_ASSUMES_DIRECTIONS = Mistake(
    "assumes-directions",
    "Your policy would be good if each action moved in the direction of its name, but in this maze "
    "the actions are shuffled.",
    "Do not plan from the layout. Learn what each action does from the steps that you take.",
)
_TAKES_MINIMUM = Mistake(
    "policy-takes-minimum",
    "Your policy takes the action with the lowest Q-value in each state.",
    "A higher Q-value is better. Use `max` or `argmax` where you build the policy.",
)
_NOT_FROM_TABLE = Mistake(
    "policy-not-from-table",
    "Your Q-table gives a good policy, but the policy that you return is a different one.",
    "Return each state's best action, with no random choices. Note that `max` of a dict compares "
    "its keys, unless you pass `key=`.",
)


@dataclass(frozen=True)
class KuiRun:
    """One run that took steps."""

    yardstick: Yardstick
    experience: Experience
    policy: Ints
    swapped: Ints
    """The policy with each key's two coordinates exchanged."""
    unshuffled: Ints
    """The policy, if each action moved in the direction of its name."""
    watched: Watched | None
    used_the_clock: bool
    source: Source

    @functools.cached_property
    def rule(self) -> UpdateRule | None:
        return self.watched.early.rule() if self.watched else None

    def cause(self) -> Finding:
        """Why the policy is not good."""
        return (
            self._fault_of_keys()
            or self._assumed_directions()
            or self._fault_of_update()
            or self._fault_of_reading()
            or self._fault_of_training()
        )

    @functools.cached_property
    def _tried(self) -> Bools:
        return np.asarray(self.experience.counts.any(axis=2))

    def _fault_of_training(self) -> Finding:
        rule = self.rule
        if rule and self.watched and (late := self.watched.late.usual_alpha(rule)) is not None:
            rule = rule._replace(alpha=late)
        return PoorTraining(self.yardstick, self.experience, rule, self.used_the_clock).cause()

    def _fault_of_keys(self) -> Finding | None:
        yardstick, visited = self.yardstick, self._tried.any(axis=1)
        lacking = visited & (self.policy == MISSING)
        if not (visited & (self.swapped == MISSING)).any():
            quality = yardstick.quality(self.swapped)
            if quality >= common.GOOD or lacking.sum() >= 2:
                return SWAPPED.found(
                    f"With the two exchanged, your policy has a quality of {quality:.2f}."
                )
        if not lacking.any():
            return None
        repaired = np.where(lacking, yardstick.solution.policy, self.policy)
        return (
            missing_states(self.policy)[0] if yardstick.quality(repaired) >= common.GOOD else None
        )

    def _assumed_directions(self) -> Finding | None:
        is_good = self.yardstick.quality(self.unshuffled) >= common.GOOD
        return _ASSUMES_DIRECTIONS.found() if is_good else None

    def _fault_of_update(self) -> Finding | None:
        if self.watched and not np.isfinite(self.watched.table[self._tried]).all():
            return self._wrong_rule() or common.VALUES_NOT_FINITE.found(
                f"Your table is `{self.watched.name}`."
            )
        return self._wrong_rule()

    def _wrong_rule(self) -> Finding | None:
        if not (self.watched and (rule := self.rule)):
            return None
        if mistake := MISTAKES.get(rule.name) or self._wrong_setting(rule):
            in_formula = mistake is not GAMMA_TOO_SMALL
            lines = update_lines(self.watched.lines, self.source) if in_formula else ()
            shown = {"step": self._worked_step(rule), "lines": lines}
            return mistake.found(describe(rule)).but(**shown)
        return (
            common.TERMINAL_UPDATE_SKIPPED.found(describe(rule)) if self._skips_endings() else None
        )

    def _wrong_setting(self, rule: UpdateRule) -> Mistake | None:
        if min(rule.alpha, rule.gamma) < 0:
            return common.SIGN_ERROR
        exact = optimum(self.experience.model, rule.gamma).policy
        return GAMMA_TOO_SMALL if self.yardstick.quality(exact) < common.GOOD else None

    def _skips_endings(self) -> bool:
        assert self.watched
        exits = self._tried & self.experience.model.terminated.all(axis=2)
        untouched = exits.any() and not self.watched.table[exits].any()
        learnt_no_gain = self.watched.table[self._tried].max() <= 0
        reached = goals_reached(self.yardstick, self.experience)
        return bool(
            reached and learnt_no_gain and (untouched or self.watched.early.skips_endings())
        )

    def _worked_step(self, rule: UpdateRule) -> WorkedStep | None:
        """The first watched update that differs from Q-learning's, with its own alpha and gamma."""
        assert self.watched
        seen, alpha, gamma = self.watched.early, abs(rule.alpha), abs(rule.gamma)
        terms: Any = seen.old, seen.rewards, seen.next_values(Q_LEARNING)
        expected: Any = td_update(terms[0], terms[1], terms[2], alpha, gamma)
        wrong = np.flatnonzero(seen.ordinary & ~np.isclose(seen.new, expected, rtol=0.01, atol=0))
        if not (rule.constant and len(wrong)):
            return None
        at, steps, world = wrong[0], self.experience, self.yardstick.world
        index = int(seen.steps[at])
        episode = int(steps.episode_starts.searchsorted(index, "right"))
        old, reward, best = (column[at] for column in terms)
        return WorkedStep(
            public=False,
            run="this maze",
            grid=grid_of(world),
            episode=episode,
            step=index - int(steps.episode_starts[episode - 1]) + 1,
            state=int(steps.states[index]),
            action=world.action_names[steps.actions[index]],
            reward=float(steps.rewards[index]),
            next_state=int(steps.next_states[index]),
            formula=QLearning.formula,
            working=f"{old:.6g} + {change_in_numbers(old, alpha, reward, gamma, best)}",
            expected=float(expected[at]),
            theirs=float(seen.new[at]),
        )

    def _fault_of_reading(self) -> Finding | None:
        if not self.watched:
            return None
        table, where = self.watched.table, f"Your table is `{self.watched.name}`."
        known = self.yardstick.decisions & self._tried.all(axis=1) & (self.policy != MISSING)
        chosen = table[np.arange(len(table)), self.policy]
        with np.errstate(invalid="ignore"):
            if not (known & (chosen < table.max(axis=1))).any():
                return None
        if known.sum() >= _LEAST_STATES and (chosen == table.min(axis=1))[known].all():
            return _TAKES_MINIMUM.found(where)
        if (quality := self.yardstick.quality(table.argmax(axis=1))) >= common.GOOD:
            return _NOT_FROM_TABLE.found(
                f"{where} Its best actions have a quality of {quality:.2f}."
            )
        return None


def describe(rule: UpdateRule) -> str:
    name = {Q_LEARNING: "follow Q-learning", SARSA: "follow SARSA"}.get(
        rule.name, "have this mistake"
    )
    alpha = f"alpha {rule.alpha:g}" if rule.constant else f"a changing alpha near {rule.alpha:.2g}"
    return f"Your first updates {name}, with {alpha} and gamma {rule.gamma:g}."


@functools.lru_cache(maxsize=256)
def optimum(model: Model, gamma: float) -> Solution:
    """What Q-learning with this gamma converges to."""
    return solve(replace(model, gamma=min(max(gamma, 0.0), _NEARLY_ONE)))


def kept_table(watched: Watched, experience: Experience) -> list[list[float | None]]:
    """The table for a record: rounded, and blank where the action was never tried."""
    return list(stored(np.where(experience.counts.any(axis=2), watched.table, np.nan), digits=4))
