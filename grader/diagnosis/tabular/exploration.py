"""The exploration check: along the replay, do the actions fit epsilon-greedy?

Only actions that are surely not greedy are counted. Each of those has the chance
epsilon / n_actions however ties are broken.
"""

from collections.abc import Sequence

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.replay import TOLERANCE, Rule
from grader.findings.naming import Evidence
from grader.replay.choices import Choices, explain
from reference.model import Floats

_FEWEST_CHANCES = 200
"""With fewer steps that could stray, passing the test would mean nothing."""


def judge(runs: Sequence[Observation], rule: Rule) -> tuple[bool, tuple[Finding, ...]]:
    """Whether the check is passed, and why not. `rule` is the one that the learner follows."""
    judged = {run: _choices(run, rule) for run in runs if _shows_its_table(run, rule)}
    failed = [run for run, one in judged.items() if not one.fit(one.epsilon)]
    if not failed:
        enough = sum(len(one.worse) for one in judged.values()) >= _FEWEST_CHANCES
        return enough and len(judged) == len(runs), ()
    mistake, detail = explain(list(judged.values()))
    longest = max(failed, key=lambda run: len(judged[run].worse))
    return False, (mistake.found(detail, _counts(longest.setting, judged[longest])),)


def _shows_its_table(run: Observation, rule: Rule) -> bool:
    """Whether the replay tells which values the learner saw when it chose."""
    in_place = np.array_equal(rule.written(run.steps), run.steps.state) and not rule.shared
    return in_place and bool(np.isfinite(run.table).all()) and run.fits(rule)


def _choices(run: Observation, rule: Rule) -> Choices:
    steps = run.steps
    lower, upper = _rows_seen(run, rule)
    best = lower.max(axis=1, keepdims=True)
    margin = TOLERANCE * np.maximum(np.abs(best), np.abs(steps.reward).max(initial=1.0))
    worse = upper < best - margin
    # Only after a step that stays in place does it matter whether choosing precedes updating.
    counted = (steps.state != np.roll(steps.state, 1)) & worse.any(axis=1)
    taken = steps.action[:, None] == np.arange(worse.shape[1])
    return Choices(run.setting.given.epsilon, worse[counted], (worse & taken)[counted])


def _rows_seen(run: Observation, rule: Rule) -> tuple[Floats, Floats]:
    """The bounds of each step's own row, just before its update."""
    order = np.argsort(run.steps.state, kind="stable")
    state, action = run.steps.state[order], run.steps.action[order]
    history = np.array(run.replayed(rule).history).reshape(-1, 2)[order]
    wrote = action[:, None] == np.arange(run.table.shape[1])
    latest = np.full(wrote.shape, -1)
    latest[1:] = np.maximum.accumulate(np.where(wrote, np.arange(len(order))[:, None], -1))[:-1]
    written = (latest >= 0) & (state[latest] == state[:, None])
    rows = np.where(written[..., None], history[latest], 0.0)[np.argsort(order)]
    return rows[..., 0], rows[..., 1]


def _counts(setting: Setting, choices: Choices) -> Evidence:
    names = setting.world.action_names
    columns = zip(names, choices.worse.sum(axis=0), choices.strayed.sum(axis=0), strict=True)
    rows = (
        (
            f"Action {name}",
            f"not greedy in {worse} steps; taken in {strayed}, "
            f"expected about {worse * choices.epsilon / len(names):.0f}",
        )
        for name, worse, strayed in columns
    )
    return (("Run", f"{setting.label}: epsilon {choices.epsilon:g}"), *rows)
