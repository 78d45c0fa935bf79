"""Shows one update that went wrong, with all that it takes to work it by hand."""

import numpy as np

from grader.diagnosis.tabular.catalogue import Algorithm
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.replay import UNTAKEN, Bounds, Rule, Steps, replay, taken
from grader.figures.comparisons import place
from grader.findings.naming import Evidence


def of_rule(algorithm: Algorithm, run: Observation, theirs: Rule, other: Rule) -> Evidence:
    """The first step at which `theirs`, the rule behind the run's table, parts from `other`."""
    given, before = run.setting.given, run.zeros
    for index in range(len(run.steps.state)):
        step = run.steps.only(slice(index, index + 1))
        after = replay(theirs, given, step, before).table
        if _apart(after, replay(other, given, step, before).table).any():
            return _worked(algorithm, run, index, before, after)
        before = after
    return ()


def of_episode(algorithm: Algorithm, earlier: Observation, run: Observation) -> Evidence:
    """A wrong update of the run's last episode, given the run that stopped just before it."""
    given, steps, after = run.setting.given, run.steps, Bounds(run.table, run.table)
    first, start = len(earlier.steps.state), Bounds(earlier.table, earlier.table)
    wrong = replay(algorithm.rule, given, steps.only(slice(first, None)), start).table
    entries = list(zip(steps.state.tolist(), steps.action.tolist(), strict=True))[first:]
    entry = next((entry for entry in entries if wrong.refuses(run.table)[entry]), None)
    if entry is None:
        return of_table(algorithm, run)
    index = first + len(entries) - 1 - entries[::-1].index(entry)
    before = replay(algorithm.rule, given, steps.only(slice(first, index)), start).table
    rows = _worked(algorithm, run, index, before, after)
    if entries.count(entry) == 1:
        return rows
    note = "This episode updates the entry more than once, so an earlier update may be at fault."
    return (*rows, ("Note", note))


def of_table(algorithm: Algorithm, run: Observation) -> Evidence:
    """The entry that is furthest off, where no single step can be blamed."""
    right = run.replayed(algorithm.rule).table
    return (("Run", described(run.setting)), *furthest_entry(run, right))


def furthest_entry(run: Observation, right: Bounds) -> Evidence:
    gaps = np.nan_to_num(np.abs(right.excess(run.table)), nan=np.inf)
    state, action = divmod(int(gaps.argmax()), gaps.shape[1])
    return (
        ("Entry", entry_name(run, state, action)),
        ("Expected", _shown(right, state, action)),
        ("Yours", f"{run.table[state, action]:.6g}"),
    )


def described(setting: Setting) -> str:
    given = setting.given
    return (
        f"{setting.label}: {given.episodes} episodes of at most {given.max_steps} steps, "
        f"alpha {given.alpha:g}, gamma {given.gamma:g}"
    )


def _worked(
    algorithm: Algorithm, run: Observation, index: int, before: Bounds, after: Bounds
) -> Evidence:
    step = run.steps.only(slice(index, index + 1))
    number = index - int(np.searchsorted(run.steps.episode, step.episode[0]))
    return (
        ("Run", described(run.setting)),
        ("Step", f"{number + 1} of episode {step.episode[0] + 1}"),
        *of_update(algorithm.rule, run, step, run.experience.actions[index], before, after),
    )


def of_update(
    rule: Rule, run: Observation, step: Steps, move: int, before: Bounds, after: Bounds
) -> Evidence:
    """One step by `rule`. `move` is the action taken, which a table of state values leaves out."""
    world, state, action = run.setting.world, int(step.state[0]), int(step.action[0])
    right = replay(rule, run.setting.given, step, before).table
    ending = " (terminated)" if step.terminated[0] else " (truncated)" if step.truncated[0] else ""
    return (
        ("State", place(world, state)),
        ("Action", world.action_names[move]),
        ("Reward", f"{step.reward[0]:.6g}"),
        ("Next state", place(world, int(step.next_state[0])) + ending),
        *_future(rule, run, step, before),
        ("Value before", _shown(before, state, action)),
        ("Expected", _shown(right, state, action)),
        ("Yours", _shown(after, state, action)),
        *_side_effect(run, (state, action), right, after),
    )


def _future(rule: Rule, run: Observation, step: Steps, before: Bounds) -> Evidence:
    if step.terminated[0]:
        return ()
    names, state = run.setting.world.action_names, int(step.next_state[0])
    values = [_shown(before, state, action) for action in range(run.table.shape[1])]
    if len(values) == 1:
        return (("Its value", values[0]),)
    rows = (("Its values", ", ".join(map(" ".join, zip(names, values, strict=True)))),)
    if rule.future is not taken:
        return rows
    action = step.next_action[0]
    return (*rows, ("Next action", "chosen, but not taken" if action == UNTAKEN else names[action]))


def _side_effect(run: Observation, own: tuple[int, int], right: Bounds, after: Bounds) -> Evidence:
    """Where the step's own entry is right, another one has changed."""
    wrong = _apart(right, after)
    if wrong[own] or not wrong.any():
        return ()
    state, action = np.argwhere(wrong)[0].tolist()
    change = f"{_shown(right, state, action)} became {_shown(after, state, action)}"
    return (("Also changed", f"{entry_name(run, state, action)}: {change}"),)


def _apart(one: Bounds, other: Bounds) -> np.ndarray:
    """The entries whose bounds have nothing in common."""
    return other.refuses(np.clip(other.lower, one.lower, one.upper))


def entry_name(run: Observation, state: int, action: int) -> str:
    world = run.setting.world
    name = f", {world.action_names[action]}" if run.table.shape[1] > 1 else ""
    return place(world, state) + name


def _shown(table: Bounds, state: int, action: int) -> str:
    low, high = (f"{side[state, action] + 0.0:.6g}" for side in table)
    return low if low == high else f"{low} to {high}"
