"""One wrong update, in words that let a student work it by hand."""

from grader.core.records import Grid, WorkedStep
from grader.figures.kinds import DIRECTIONS
from reference.maze import MOVES

_FEWEST_DIGITS, _MOST_DIGITS = 4, 12
_SYMBOLS = {
    "(G - ": "G is the return: the sum of the discounted rewards from this step on.",
    "(G + ": "G is the sum of the next n discounted rewards. In the formula, s' and a' are the "
    "state and the action n steps later.",
    "e(s, a)": "e is the eligibility trace.",
}
_MOVES = dict(zip(DIRECTIONS, MOVES, strict=True))


def place(grid: Grid | None, state: int) -> str:
    if grid is None:
        return f"state {state}"
    return "row {}, column {}".format(*grid.cells[state])


def which(step: WorkedStep) -> str:
    return f"This is step {step.step} of episode {step.episode} on {step.run}."


def what_happened(step: WorkedStep) -> str:
    """In the letters of the formula."""
    start, end = place(step.grid, step.state), place(step.grid, step.next_state)
    action = f"took the action a ({step.action})" if step.action else "took a step"
    arrival = "stayed there, so s' is s" if start == end else f"reached s' ({end})"
    slipped = "slipped and " if step.grid and _slipped(step, step.grid) else ""
    sentences = [
        f"In s ({start}), your agent {action}. It {slipped}{arrival}.",
        f"The reward r was {step.reward:.6g}.",
    ]
    if step.next_action:
        sentences.append(f"Its next action a' was {step.next_action}.")
    if step.terminated:
        sentences.append("`terminated` was true, so s' is worth 0.")
    elif step.truncated:
        sentences.append("`truncated` was true but `terminated` was not, so s' keeps its value.")
    meanings = (meaning for symbol, meaning in _SYMBOLS.items() if symbol in step.formula)
    return " ".join(filter(None, (*sentences, *meanings, step.note)))


def results(step: WorkedStep) -> tuple[str, str]:
    """The right value and the student's, with enough digits to tell them apart."""
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS + 1):
        expected, theirs = (f"{value + 0.0:.{digits}g}" for value in (step.expected, step.theirs))
        if expected != theirs:
            break
    return expected, theirs


def _slipped(step: WorkedStep, grid: Grid) -> bool:
    """Whether it went to another neighbour than it meant to, or stayed though the way was free."""
    if step.action not in _MOVES:
        return False
    (row, column), (down, right) = grid.cells[step.state], _MOVES[step.action]
    meant, reached = (row + down, column + right), grid.cells[step.next_state]
    if reached == (row, column):
        return meant in grid.cells and grid.layout[meant[0]][meant[1]] not in "#C"
    return reached != meant and abs(reached[0] - row) + abs(reached[1] - column) == 1
