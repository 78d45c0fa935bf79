"""One wrong update, in words that let a student work it by hand."""

from grader.core.records import Grid, WorkedStep
from grader.figures.kinds import DIRECTIONS

_FEWEST_DIGITS, _MOST_DIGITS = 4, 12


def place(grid: Grid | None, state: int) -> str:
    if grid is None:
        return f"state {state}"
    return "row {}, column {}".format(*grid.cells[state])


def which(step: WorkedStep) -> str:
    return f"This is step {step.step} of episode {step.episode} on {step.run}."


def what_happened(step: WorkedStep) -> str:
    """In the letters of the formula."""
    action = f"action a = {step.action}" if step.action else "a step"
    sentences = [
        f"In s = {place(step.grid, step.state)}, your agent took {action}, got reward "
        f"r = {step.reward:.6g} and reached s' = {place(step.grid, step.next_state)}."
    ]
    if step.grid and _slipped(step, step.grid):
        sentences.append("The floor is slippery, so a move can go another way.")
    if step.next_action:
        sentences.append(f"Its next action was a' = {step.next_action}.")
    if step.terminated:
        sentences.append("`terminated` was true, so s' is worth 0.")
    elif step.truncated:
        sentences.append("`truncated` was true but `terminated` was not, so s' keeps its value.")
    return " ".join(sentences)


def results(step: WorkedStep) -> tuple[str, str]:
    """The right value and the student's, with enough digits to tell them apart."""
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS + 1):
        expected, theirs = (f"{value + 0.0:.{digits}g}" for value in (step.expected, step.theirs))
        if expected != theirs:
            break
    return expected, theirs


def _slipped(step: WorkedStep, grid: Grid) -> bool:
    (row, column), (next_row, next_column) = grid.cells[step.state], grid.cells[step.next_state]
    went = dict(zip(((-1, 0), (0, 1), (1, 0), (0, -1)), DIRECTIONS, strict=True))
    moved = went.get((next_row - row, next_column - column), step.action)
    return step.action in DIRECTIONS and moved != step.action
