"""The known mistakes in a rabbit's values, as changes to replay."""

from collections.abc import Callable, Sequence

import numpy as np

from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay import catalogue
from grader.replay.changes import Algorithm, Change, columns, known, pieces
from grader.replay.steps import Steps
from reference.forager import Rabbit, remembered
from reference.model import Floats, Ints

_USUAL_MEMORIES = range(1, 11)
_USUAL_DECAYS = (0.25, 0.5, 0.75, 0.8, 0.9)


def energies(at_birth: float, changes: Floats, births: np.ndarray) -> Floats:
    """After each step, summed in the same order as the environment does."""
    lives = np.split(changes, births[1:])
    return np.concatenate([np.cumsum([at_birth, *life])[1:] for life in lives])


def _total_energy(steps: Steps) -> Floats:
    return energies(steps.given["energy"], steps.reward, np.flatnonzero(steps.number == 0))


def _state_that_was_left(steps: Steps) -> Ints:
    return np.where(steps.number == 0, steps.first_state, np.roll(steps.next_state, 1))


def _worth(formula: Callable[[Sequence[float], float], float]) -> Change:
    return pieces(worth=staticmethod(formula))


def _new_value(formula: Callable[[float, float], float]) -> Change:
    return pieces(new_value=staticmethod(lambda old, worth, *_: formula(old, worth)))


def _count_the_rest(self: Rabbit) -> None:
    while self.recent:
        self.count_oldest_visit()


_WRONG_MEMORY = Mistake(
    "wrong-memory",
    "The number of energy changes that you count for a visit is not `memory`.",
    "Use the `memory` argument, and check how many changes one visit really gets.",
    "You count {used:g} changes, but `memory` was {given:g}.",
)
_WRONG_DECAY = Mistake(
    "wrong-decay",
    "Your weights shrink by a factor that is not the `decay` that you were given.",
    "Use the `decay` argument, and look for a number in your code that replaces it.",
    "Your factor is {used:g}, but `decay` was {given:g}.",
)
_MISTAKES = (
    *known(
        Mistake(
            "state-before-the-move",
            "You update the value of the state that a move left, not of the state that it led to.",
            "The rabbit chooses a move by the state that it leads to, so update that one's value.",
        ),
        columns(state=_state_that_was_left),
    ),
    *known(
        Mistake(
            "state-after-regrowth",
            "After the last bite, you compute the state from the grass that has regrown elsewhere.",
            "Compute the visited state from where the grass was before you called `env.step`.",
        ),
        columns(state=lambda steps: steps.next_state),
    ),
    *known(
        Mistake(
            "own-change-skipped",
            "You leave out the first energy change of a visit: the one from the move itself.",
            "The move onto the grass is already a bite, so its change must count, with weight 1.",
        ),
        pieces(
            memory=property(lambda self: self.parameters["memory"] + 1),
            changes=lambda self: Rabbit.changes(self)[1:],
        ),
    ),
    *known(
        Mistake(
            "energy-instead-of-change",
            "You remember the rabbit's total energy, not the change in its energy at each step.",
            "Use the change that `env.step` returns, not `env.energy`.",
        ),
        columns(reward=_total_energy),
    ),
    *known(
        Mistake(
            "weights-reversed",
            "Your weights are in reverse order: the latest energy change counts the most.",
            "The oldest change in the memory has weight 1, the next has weight `decay`, and so on.",
        ),
        _worth(lambda changes, decay: remembered(changes[::-1], decay)),
    ),
    *known(
        Mistake(
            "weights-normalised",
            "You divide the weighted energy changes by the sum of their weights.",
            "For one visit, only add the weighted changes. The average is taken over all visits.",
        ),
        _worth(lambda seen, decay: remembered(seen, decay) / remembered([1] * len(seen), decay)),
    ),
    *known(
        Mistake(
            "first-change-decayed",
            "Your weights begin at `decay`, but they should begin at 1.",
            "The first change has the weight `decay ** 0`. Try your code on the task's example.",
        ),
        _worth(lambda changes, decay: decay * remembered(changes, decay)),
    ),
    *known(
        Mistake(
            "no-decay",
            "You give all of the remembered energy changes the same weight.",
            "Multiply them by 1, `decay`, `decay ** 2` and so on, beginning with the oldest.",
        ),
        Change(parameters={"decay": 1.0}),
    ),
    *known(common.NEVER_UPDATED, columns(skipped=True)),
    *catalogue.INTEGER_TABLE,
    *known(
        Mistake(
            "sum-instead-of-average",
            "You add up the worth of a state's visits, but you do not take their average.",
            "Count the visits to each state, and divide the total by that count.",
        ),
        _new_value(lambda old, worth: old + worth),
    ),
    *known(
        Mistake(
            "latest-visit-only",
            "You replace a state's value with the worth of its latest visit.",
            "The value is the average over all visits, so keep a count of them for each state.",
        ),
        _new_value(lambda old, worth: worth),
    ),
    *known(
        Mistake(
            "average-of-two",
            "You average each new visit with the old value, so it weighs as much as all the rest.",
            "Count the visits. The n-th visit moves the value only 1/n of the way to its worth.",
        ),
        _new_value(lambda old, worth: (old + worth) / 2),
    ),
    *known(
        Mistake(
            "unfinished-visits-counted",
            "You count the last visits of a life, though fewer than `memory` changes follow them.",
            "Count a visit only once all `memory` of its changes are known, and drop the others.",
        ),
        pieces(end_life=_count_the_rest),
    ),
    *known(
        Mistake(
            "memory-spans-lives",
            "You complete the last visits of one life with energy changes from the next life.",
            "Empty the list of recent visits and changes each time that you call `env.reset()`.",
        ),
        pieces(end_life=lambda self: None),
    ),
    *known(
        Mistake(
            "values-reset-each-life",
            "Your values start from zero again in every life.",
            "Create the values and the counts of visits once, before the loop over the lives.",
        ),
        catalogue.ONLY_THE_LAST_EPISODE,
    ),
    *known(_WRONG_MEMORY, *(Change(parameters={"memory": n}) for n in _USUAL_MEMORIES)),
    *known(_WRONG_DECAY, *(Change(parameters={"decay": one}) for one in _USUAL_DECAYS)),
)
RABBIT = Algorithm(Rabbit, _MISTAKES, needs=("memory", "decay"), by_state=True, one_step=False)
