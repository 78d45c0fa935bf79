"""What Dyna-Q must do besides its updates: plan often enough, and from all that it remembers."""

import contextlib
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.findings.naming import Mistake
from grader.replay import dyna, probe_worlds, worked_steps
from grader.replay.exercise import Setting
from grader.replay.playback import replay
from grader.replay.probes import Plan, Prober
from grader.replay.runs import Run, RunFailed
from grader.replay.training import trained
from reference.learners import QLearning
from reference.maze import Rewards, Slip
from reference.model import Floats

_PLANNED, _EPISODES, _CUT_AT = 3, 50, 5
_RECENT, _MANY_PAIRS = 10, 15
"""With so many pairs in memory, several are always older than so many steps."""
_SPREADING = "spreading"
_SPREADING_EPISODES, _SPREADING_PLANNED, _SWEEPS = 12, 200, 200

_ANY_TRIED = "Pick among all the states and actions that your agent has tried, in any episode."
_NO_PLANNING = Mistake(
    "no-planning",
    "Your code makes no planned updates, so it is plain Q-learning.",
    "After each real step, make `planning_steps` more updates from steps that you remember.",
)
_COUNT = Mistake(
    "wrong-planning-count",
    "Your code does not list `planning_steps` planned updates for each real step.",
    "Plan after every real step, the last of an episode too, and list every update.",
    "Your code listed {listed:,} planned updates, but there should be {due:,}.",
)
_UNTRIED = Mistake(
    "planned-untried-action",
    "Your code plans with an action that the agent has never tried in that state.",
    "Your model knows nothing about such an action. " + _ANY_TRIED,
    "After step {step}, your code planned with {pair}.",
)
_HERE_ONLY = Mistake(
    "plans-current-state-only",
    "Your code plans only in the state that it has just left.",
    _ANY_TRIED,
)
_FORGETS = Mistake(
    "plans-current-episode-only",
    "Your code never plans with a step of an earlier episode.",
    _ANY_TRIED,
)
_FEW_PAIRS = Mistake(
    "plans-from-few-pairs",
    "Your code plans with only a small part of what it remembers.",
    _ANY_TRIED,
)
_OLD_OUTCOMES = Mistake(
    "old-outcomes-used",
    "Your planning goes wrong when an action does not always have the same outcome.",
    "Keep one outcome for each state and action: the most recent one.",
)
_NOT_SPREADING = Mistake(
    "planning-does-not-converge",
    "Your planned updates do not lead to the values that the remembered steps give.",
    "A planned update is the Q-learning update, with the remembered reward and next state.",
)


def plan(prober: Prober) -> Plan:
    """Q-learning's probes, which have no planning, and then some that have."""
    plain = prober.plan()
    planning = prober.on(prober.maze, "short", _EPISODES, _CUT_AT).but(planning_steps=_PLANNED)
    updates = [plain.updates[1], planning, plain.updates[0], *plain.updates[2:]]

    def fault(run: Run) -> Finding | None:
        if not run.setting.given["planning_steps"]:
            return None
        if run.answer.planned is None:
            unplanned = trained(run.runner, updates[0])  # A wrong update is reason enough.
            is_due = run.setting.seed and any(replay(unplanned, f).fit for f in run.exercise.forms)
            return _does_not_spread(trained(run.runner, _spreading(prober))) if is_due else None
        return _miscount(run) or (_narrowness(run) if run.setting.seed else None)

    def unexplained(run: Run) -> Finding | None:
        return _untried(run) or _old_outcomes(run, prober) if run.steps.planned.any() else None

    return replace(plain, updates=updates, close_up=None, fault=fault, unexplained=unexplained)


def _miscount(run: Run) -> Finding | None:
    listed, due = (
        len(run.answer.planned or ()),
        len(run.experience) * run.setting.given["planning_steps"],
    )
    if listed == due:
        return None
    return _COUNT.found(listed=listed, due=due) if listed else _NO_PLANNING.found()


def _untried(run: Run) -> Finding | None:
    steps = run.steps
    for index in np.flatnonzero(np.isnan(steps.reward))[:1]:
        pair = worked_steps.entry_name(run, steps.state[index], steps.action[index])
        return _UNTRIED.found(step=int(np.count_nonzero(~steps.planned[:index])), pair=pair)
    return None


def _old_outcomes(run: Run, prober: Prober) -> Finding | None:
    firm = prober.on(replace(prober.maze, slip=Slip()), "short", _EPISODES, _CUT_AT)
    firm = replace(firm, label="firm").but(planning_steps=_PLANNED)
    with contextlib.suppress(RunFailed):
        if replay(trained(run.runner, firm), ()).fit:
            return _OLD_OUTCOMES.found()
    return None


def _narrowness(run: Run) -> Finding | None:
    """For a probe of many short episodes, where picks at random go far all but certainly."""
    if not len(run.real_steps) or np.isnan(run.steps.reward).any():
        return None
    steps, picks = run.real_steps, dyna.picks_of(run.steps)
    sources, half = dyna.recalled(steps, picks)[1], len(picks) // 2
    if (steps.state[sources] == steps.state[:, None]).all():
        return _HERE_ONLY.found()
    if (steps.episode[sources] == steps.episode[:, None]).all():
        return _FORGETS.found()
    known = np.unique((steps.state * run.table.shape[1] + steps.action)[:half])
    ages = np.arange(len(picks))[:, None] - sources
    only_recent = len(known) >= _MANY_PAIRS and ages.max() <= _RECENT
    return (
        _FEW_PAIRS.found() if only_recent or np.isin(known, picks[half:]).mean() < 1 / 2 else None
    )


def _spreading(prober: Prober) -> Setting:
    """Nothing slips and only the goal pays, so planning can only carry its value back sooner."""
    rows = ("..G", "...", "S#.") if prober.maze is probe_worlds.MAZE else prober.maze.rows
    maze = replace(prober.maze, rows=rows, slip=Slip(), rewards=Rewards(0.0, 24.0))
    setting = prober.on(maze, "corridor", _SPREADING_EPISODES, 200)
    at_random = {"epsilon": 1.0} if "epsilon" in prober.exercise.passed else {}
    return replace(setting, label=_SPREADING).but(planning_steps=_SPREADING_PLANNED, **at_random)


def _does_not_spread(run: Run) -> Finding | None:
    """Planned updates that are not listed cannot be replayed, but their effect can be seen."""
    tried = run.experience.counts.sum(axis=2) > 0
    plain, settled = (_after(run, sweeps)[tried] for sweeps in (1, _SWEEPS))
    theirs = run.table[tried]
    if not settled.any():
        return None
    # Episodes that were not asked for pass for tests here, but it may have learnt from them.
    with_tests = _after(run.runner.run(run.setting), 1)[tried]
    if any(np.allclose(theirs, one, rtol=1e-3) for one in (plain, with_tests)):
        return _NO_PLANNING.found()
    is_nearer = np.abs(theirs - settled).mean() < np.abs(plain - settled).mean() / 2
    return None if is_nearer else _NOT_SPREADING.found()


def _after(run: Run, sweeps: int) -> Floats:
    """Q-learning's table after so many passes over the real steps."""
    learner, steps = QLearning(run.start.tolist()), run.real_steps.as_list()
    distinct = list({step[:2]: step for step in steps}.values())
    for step in steps + distinct * (sweeps - 1):
        learner.update(step)
    return np.array(learner.values())
