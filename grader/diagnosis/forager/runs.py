"""A rabbit as a learner for `grader.replay`. Its table has a row for each compressed state."""

import contextlib
import functools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import FiniteFloat

from grader.diagnosis.forager.mistakes import RABBIT, energies
from grader.replay.changes import Changes
from grader.replay.exercise import Answer, Exercise, Setting
from grader.replay.playback import Player, replay
from grader.replay.runs import Run, RunFailed, Runner
from grader.replay.steps import Steps
from grader.replay.training import trained, wrong_length
from grader.sandbox.experience import Experience
from grader.sandbox.trial import Stage, Trial
from reference.forager import MOVES, STARVED, Meadow
from reference.model import Floats, Ints, World


class RabbitAnswer(Answer):
    states: list[FiniteFloat]
    """What `compress` gives for each position."""
    slots: list[FiniteFloat]
    """Where that state's value is kept. In a list, a negative state can share another's place."""

    @cached_property
    def compressed(self) -> Ints:
        """Each position's row of the table. The rows are in the order of their slots."""
        return np.unique(self.slots, return_inverse=True)[1]

    def fits(self, exercise: Exercise, setting: Setting) -> bool:
        is_whole = len(self.states) == len(self.slots) == setting.given["size"] ** 4
        return is_whole and list(map(len, self.table)) == [1] * len(set(self.slots))


class Visit(NamedTuple):
    step: int
    state: int
    followed: list[float]
    worth: float
    value: float
    """The state's, once this visit counts."""


@dataclass(frozen=True, eq=False)
class MeadowRun:
    """A run, in the meadow's terms."""

    meadow: Meadow
    run: Run

    @classmethod
    def of(cls, trial: Trial, meadow: Meadow, given: dict[str, Any]) -> Self:
        """`given` has the number of `episodes`, `memory` and `decay`. Raises `RunFailed`."""
        return cls(meadow, Runner(_exercise(meadow), trial).run(_setting(meadow, given)))

    @property
    def experience(self) -> Experience:
        return self.run.experience

    @property
    def answer(self) -> RabbitAnswer:
        assert isinstance(self.run.answer, RabbitAnswer)
        return self.run.answer

    @cached_property
    def position_values(self) -> Floats:
        return np.asarray(self.run.table[self.answer.compressed, 0])

    @cached_property
    def results(self) -> Ints:
        """For each step, the position that each of the nine moves would have led to."""
        return np.asarray(self.meadow.results[self.experience.states])

    @cached_property
    def training(self) -> "MeadowRun":
        """Without the lives in which it only tries out its values."""
        return replace(self, run=trained(self.run.runner, self.run.setting))

    @property
    def has_right_values(self) -> bool:
        return bool(replay(self.run, self.run.exercise.forms[0]).fit)

    def label(self, state: int) -> str:
        return f"{np.unique(self.answer.slots)[state]:g}"

    def visits(self, changes: Changes = ()) -> list[Visit]:
        """Those that count for the right rabbit, or for one with these changes, in that order."""
        player, visits = Player(self.run, changes), list[Visit]()
        rabbit: Any = player.learner()
        count = rabbit.count_oldest_visit

        def noting() -> None:
            step, state = now + 1 - len(rabbit.recent), rabbit.recent[0].state
            followed = rabbit.changes()
            count()
            worth = rabbit.worth(followed, rabbit.parameters["decay"])
            visits.append(Visit(step, state, followed, worth, rabbit.q[state][0]))

        rabbit.count_oldest_visit = noting
        for now, step in enumerate(player.listed):  # noqa: B007
            player.feed(rabbit, [step])
        return visits

    def shorter(self, lives: int, steps: int) -> "MeadowRun | None":
        """The training in so many lives of so many steps, unless it fails or has other lives."""
        with contextlib.suppress(RunFailed):
            run = trained(self.run.runner, self.run.setting.but(episodes=lives, max_steps=steps))
            return None if wrong_length(run) else replace(self, run=run)
        return None

    def values_after(self, steps: int) -> Floats | None:
        """What it returns when it is cut short, unless it then fails or acts differently."""
        setting, seen = self.run.setting, self.experience
        lives = min(setting.asked, int(seen.episode_starts.searchsorted(steps)))
        with contextlib.suppress(RunFailed):
            short = self.run.runner.run(setting.but(episodes=lives, last_step=steps))
            if np.array_equal(short.whole.outcomes[:steps], seen.outcomes[:steps]):
                return replace(self, run=short).position_values
        return None

    def with_negated_rewards(self) -> "MeadowRun | None":
        """In the task's "sour meadow", where it has too much energy to starve. None if it fails."""
        meadow = self.meadow
        energy = meadow.energy + meadow.lifetime * meadow.bite
        negated = replace(meadow, energy=energy, step_cost=-meadow.step_cost, bite=-meadow.bite)
        with contextlib.suppress(RunFailed):
            return self.of(self.run.runner.trial, shared(negated), dict(self.run.setting.given))
        return None


def compressed_states(trial: Trial, meadow: Meadow) -> Floats | None:
    """The state of each position, without calling `learn`."""
    setup = _setup(meadow, _setting(meadow, {"compress_only": True}))
    states = trial.run(Stage(setup, meadow.model), list[FiniteFloat]).answer
    return np.array(states) if states and len(states) == len(meadow.positions) else None


@functools.lru_cache(maxsize=32)
def shared(meadow: Meadow) -> Meadow:
    """The first meadow equal to this one, so that its model is built once."""
    return meadow


def _exercise(meadow: Meadow) -> Exercise:
    return Exercise(
        RABBIT,
        functools.partial(_setup, meadow),
        ("episodes", "memory", "decay"),
        answer=RabbitAnswer,
        updates=functools.partial(_as_visits, meadow),
        terminated=lambda seen: (
            energies(meadow.energy, seen.rewards, seen.episode_starts) <= STARVED
        ),
    )


def _setting(meadow: Meadow, given: dict[str, Any]) -> Setting:
    world = World(meadow.model, tuple(f"move {number}" for number in range(len(MOVES))))
    own = {"size": meadow.size, "energy": meadow.energy, "max_steps": meadow.lifetime}
    return Setting("", world, given | own)


def _setup(meadow: Meadow, setting: Setting) -> dict[str, Any]:
    return {**setting.given, "starved": STARVED, "destinations": meadow.destinations.tolist()}


def _as_visits(meadow: Meadow, steps: Steps, answer: RabbitAnswer) -> Steps:
    """In compressed states. A move visits its result; the next state is that after regrowth."""
    compressed, positions = answer.compressed, len(meadow.positions)
    return replace(
        steps,
        state=compressed[meadow.results[steps.state, steps.move]],
        next_state=compressed[steps.next_state % positions],
        first_state=compressed[steps.first_state % positions],
    )
