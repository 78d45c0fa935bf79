"""Checks a rabbit's moves against its own values, whether or not those values are right.

Right values can be replayed, so every move is checked. Other values are known only when `learn`
returns them. But runs repeat exactly, so a run that is cut short returns them as they stood then.
"""

from collections.abc import Iterator

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.forager.runs import MeadowRun
from grader.diagnosis.forager.values import move_rows
from grader.findings.naming import Mistake
from grader.replay.chance import is_beyond_luck
from grader.replay.playback import TOLERANCE
from reference.model import Bools, Floats, Ints

_MOST_SUSPECTS = 6
"""How many doubtful moves are looked into, at up to three short runs each."""
_LEAST_CONFIRMED = 2
"""One is too few: ending a life early can itself change wrong values a little."""

_STRAIGHT = Mistake(
    "values-ignored",
    "Your rabbit heads straight for the grass, whatever its values say.",
    "Choose the move whose resulting state has the highest value, not the smallest distance. "
    "The rabbit must learn for itself that nearer is better.",
)
_WORST = Mistake(
    "worst-move-taken",
    "Your rabbit takes the move whose resulting state has the lowest value.",
    "A high value means that the rabbit gained energy afterwards, so take the highest.",
)
_NOT_GREEDY = Mistake(
    "not-greedy",
    "Your rabbit takes some moves whose resulting state does not have the highest value.",
    "Compare the values of the states that the nine moves lead to, and take the best. Choose at "
    "random only among moves that are tied.",
)
_TIES = Mistake(
    "ties-not-random",
    "When several moves are equally good, your rabbit favours the first or the last of them.",
    "Collect all of the best moves, and pick one at random. `max` and `argmax` always give the "
    "first.",
)


def fault_by_right_values(run: MeadowRun) -> Finding | None:
    """The values that a move goes by may lag by a step, or until the end of the life."""
    history, results = _history(run), run.answer.compressed[run.results]
    worths = np.array([history[time[:, None], results] for time in _allowed_times(run)])
    margin = TOLERANCE * np.abs(history).max()
    wrong = np.flatnonzero(_is_worse(worths, run.experience.actions, margin).all(axis=0))
    if not len(wrong):
        return None
    detail = f"Of your rabbit's {len(results)} moves, {len(wrong)} were not among the best."
    always_worst = (~_is_worse(-worths, run.experience.actions, margin)).any(axis=0).all()
    return _named(run, int(wrong[0]), worths[0, wrong[0]], bool(always_worst), detail)


def fault_by_shorter_runs(run: MeadowRun) -> Finding | None:
    """For values that follow any rule. A move is doubtful if the final values speak against it."""
    margin = TOLERANCE * np.abs(run.position_values).max()
    doubtful = _is_worse(run.position_values[run.results], run.experience.actions, margin)
    # All values are tied when the first life begins.
    doubtful[: run.experience.episode_lengths[0]] = False
    doubtful[run.experience.episode_starts] = False  # No run shows what a reset does to them.
    suspects, confirmed = np.flatnonzero(doubtful), []
    for share in np.array_split(suspects, _MOST_SUSPECTS):
        if len(share) and (wrong := _confirmed(run, int(share[len(share) // 2]))):
            confirmed.append(wrong)
        if len(confirmed) == _LEAST_CONFIRMED:
            step, worths = confirmed[0]
            return _named(run, step, worths, always_worst=False)
    return None


def tie_fault(run: MeadowRun) -> Finding | None:
    """Moves with one result are tied whatever the rounding. Those that stay may count as one."""
    seen, results = run.experience, run.answer.compressed[run.results]
    steps, origins = np.arange(len(seen)), seen.states % len(run.meadow.positions)
    tied: Bools = results == results[steps, seen.actions][:, None]
    tied &= run.results != origins[:, None]
    moved = tied[steps, seen.actions]
    tied, actions = tied[moved], seen.actions[moved]
    ends = (tied.argmax(axis=1), tied.shape[1] - 1 - tied[:, ::-1].argmax(axis=1))
    favoured = any(is_beyond_luck(actions == end, 1 / tied.sum(axis=1)) for end in ends)
    return _TIES.found() if favoured else None


def use_of_values(run: MeadowRun) -> float:
    """How well the later half of the moves follows the final values: 1 fully, 0 as random ones do.

    It weighs each move by the value that it gives up, so that near ties hardly count.
    """
    worths = run.position_values[run.meadow.results]
    losses = worths.max(axis=1, keepdims=True) - worths
    late = slice(len(run.experience) // 2, None)
    lost = losses[run.experience.states[late], run.experience.actions[late]].mean()
    return round(float(np.nan_to_num(1 - lost / losses.mean()).clip(0, 1)), 6)


def _confirmed(run: MeadowRun, step: int) -> tuple[int, Floats] | None:
    """The step and the worth of each move there, if the values of that time show a better move."""
    tables = []
    for values in _earlier_values(run, step):
        margin = TOLERANCE * np.abs(values).max()
        tables.append(values[run.results[step]])
        if not tables[-1][run.experience.actions[step]] < tables[-1].max() - margin:
            return None
    return (step, tables[0]) if tables else None


def _earlier_values(run: MeadowRun, step: int) -> Iterator[Floats]:
    """Late in a run the values have settled, so the final ones stand in for any that are missed."""
    for time in dict.fromkeys(int(times[step]) for times in _allowed_times(run)):
        if (values := run.values_after(time)) is not None:
            yield values
        elif 2 * step >= len(run.experience):
            yield run.position_values
        else:
            yield np.zeros_like(run.position_values)


def _allowed_times(run: MeadowRun) -> tuple[Ints, Ints, Ints]:
    """For each move, after how many steps the values that it goes by may have been read."""
    seen, steps = run.experience, np.arange(len(run.experience))
    births = seen.episode_starts.repeat(seen.episode_lengths).astype(np.intp)
    return steps, np.maximum(steps - 1, 0), births


def _is_worse(worths: Floats, moves: np.ndarray, margin: float) -> Bools:
    """`worths` ends with an axis of steps and one of moves."""
    return np.asarray(worths[..., np.arange(len(moves)), moves] < worths.max(axis=-1) - margin)


def _named(
    run: MeadowRun, step: int, worths: Floats, always_worst: bool, detail: str = ""
) -> Finding:
    move = run.experience.actions[step]
    evidence = (
        *move_rows(run, step),
        ("Value of each move's result", ", ".join(f"{worth:.4g}" for worth in worths)),
        ("Yours", f"move {move}, whose result has the value {worths[move]:.4g}"),
    )
    nearness = -run.meadow.distances[run.results].astype(float)
    if not _is_worse(nearness, run.experience.actions, 0).any():
        return _STRAIGHT.found(detail, evidence)
    # Where grass is bad, heading for it looks like choosing the worst move.
    mistake = _WORST if always_worst and run.meadow.bite > 0 else _NOT_GREEDY
    return mistake.found(detail, evidence)


def _history(run: MeadowRun) -> Floats:
    """The values before each step."""
    known = {visit.step + len(visit.followed): visit for visit in run.visits()}
    history = np.zeros((len(run.experience), len(run.run.table)))
    for step in range(1, len(history)):
        history[step] = history[step - 1]
        if step in known:
            history[step, known[step].state] = known[step].value
    return history
