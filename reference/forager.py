"""The forager: a rabbit learns to find grass from the energy changes that follow its moves.

A step that ends on the grass is a bite, and changes the energy by `bite`; any other changes it
by `-step_cost`. Grass that is used up regrows on any other cell. A life ends when the energy is
gone, or after `lifetime` steps. Energy is the sum of the rewards, so it is no part of the state.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from reference.formulas import discounted_returns
from reference.learners import Learner, Step
from reference.linear import greedy_choices
from reference.matrices import matrix_of
from reference.model import Cell, Floats, Ints, Model
from reference.planning import solve
from reference.policies import Policy, action_probabilities
from reference.sampling import Lottery, Sampler

MOVES = tuple(product((-1, 0, 1), repeat=2))
"""(down, right), in reading order. The middle one stays."""
STARVED = 1e-9
"""Energy at or below this is none: sums of tenths are not exact."""
_VISIT = Step(0, 0, 0.0, 0, 0, terminated=False, last=False, alpha=0.0, gamma=0.0, epsilon=0.0)
"""A rabbit needs to be told only the state and the reward."""


def distance(rabbit: Cell, grass: Cell) -> int:
    """The compression: how many moves the rabbit is from the grass."""
    return max(abs(rabbit[0] - grass[0]), abs(rabbit[1] - grass[1]))


def remembered(changes: Sequence[float], decay: float = 0.5) -> float:
    """What one visit was worth: the changes that followed, weighted 1, decay, decay**2, ..."""
    return discounted_returns(changes, decay)[0]


class Rabbit(Learner):
    """A state's value is the mean, over its visits, of the changes that followed.

    A step's `state` is the compressed state that its move results in, and its own change is the
    first to follow. A visit counts once `memory` changes are known, so a life's last few never do.
    """

    def start(self) -> None:
        self.recent: list[Step] = []
        self.visits: Counter[int] = Counter()

    @property
    def memory(self) -> int:
        return int(self.parameters["memory"])

    def update(self, step: Step) -> None:
        self.recent.append(step)
        if len(self.recent) == self.memory:
            self.count_oldest_visit()
        if step.last:
            self.end_life()

    def count_oldest_visit(self) -> None:
        worth = self.worth(self.changes(), self.parameters["decay"])
        visit = self.recent.pop(0)
        self.visits[visit.state] += 1
        self.learn(visit._replace(alpha=1 / self.visits[visit.state]), worth, 0.0, 0.0)

    def changes(self) -> list[float]:
        return [step.reward for step in self.recent]

    worth = staticmethod(remembered)

    def end_life(self) -> None:
        self.recent.clear()


class Life(NamedTuple):
    """Before the first step and after each: the mean energy, and the chance of being alive."""

    energy: Floats
    alive: Floats


@dataclass(frozen=True)
class Meadow:
    """The world. Cells are numbered row by row, and a position is `rabbit * cells + grass`.

    A state of the model is `bites_taken * positions + position`.
    """

    size: int = 5
    energy: float = 5.0
    step_cost: float = 0.3
    bite: float = 2.0
    bites: int = 2
    """How many the grass gives: its energy, divided by `bite`."""
    lifetime: int = 60

    @cached_property
    def positions(self) -> list[tuple[Cell, Cell]]:
        """Every (rabbit, grass)."""
        cells = [divmod(cell, self.size) for cell in range(self.size**2)]
        return [(rabbit, grass) for rabbit in cells for grass in cells]

    @cached_property
    def destinations(self) -> Ints:
        """The cell that each move reaches from each cell. A move off the grid stays."""
        cells = np.arange(self.size**2)[:, None]
        rows, columns = np.array(np.divmod(cells, self.size)) + np.transpose(MOVES)[:, None]
        inside = (rows >= 0) & (rows < self.size) & (columns >= 0) & (columns < self.size)
        return np.where(inside, rows * self.size + columns, cells)

    @cached_property
    def results(self) -> Ints:
        """The position that each move makes of each state, before any grass regrows."""
        cells = self.size**2
        rabbit, grass = np.divmod(np.arange(self.bites * cells**2) % cells**2, cells)
        return np.asarray(self.destinations[rabbit] * cells + grass[:, None])

    @cached_property
    def model(self) -> Model:
        """Its episodes never end. They begin with the rabbit anywhere but on the whole grass."""
        cells, positions = self.size**2, self.size**4
        rabbit, grass = np.divmod(self.results[:, :, None], cells)
        eats, states = rabbit == grass, np.arange(len(self.results))
        taken = (states // positions)[:, None, None] + eats
        regrows, offsets = taken == self.bites, np.arange(1, cells)
        grass = np.where(regrows, (grass + offsets) % cells, grass)
        start = (states < positions) & (states // cells != states % cells)
        return Model(
            next_state=taken % self.bites * positions + rabbit * cells + grass,
            probability=np.where(regrows, 1 / len(offsets), offsets == 1),
            reward=np.broadcast_to(np.where(eats, self.bite, -self.step_cost), grass.shape),
            terminated=np.zeros(grass.shape, bool),
            start=start / start.sum(),
        )

    @cached_property
    def distances(self) -> Ints:
        """The compressed state of each position."""
        return np.array([distance(*position) for position in self.positions])

    def greedy(self, worth: Floats) -> Floats:
        """The policy of a rabbit that gives each position this worth, with ties at random."""
        return greedy_choices(worth[self.results])

    def optimal_policy(self) -> Ints:
        """A bite is better sooner, so any discount gives the policy that is best for a life."""
        return solve(replace(self.model, gamma=0.5)).policy

    def life(self, policy: Policy) -> Life:
        """Follow the policy exactly. A rabbit that has starved counts as having no energy."""
        fasting, eating = self._flows(policy)
        chance = self.model.start[:, None]  # of being alive in a state, after so many bites
        energy, alive = [self.energy], [1.0]
        for steps in range(1, self.lifetime + 1):
            before, chance = chance, np.zeros((len(chance), steps + 1))
            chance[:, :-1] += fasting @ before
            chance[:, 1:] += eating @ before
            eaten = np.arange(steps + 1)
            levels = self.energy + eaten * self.bite - (steps - eaten) * self.step_cost
            chance[:, levels <= STARVED] = 0.0
            energy.append(float(chance.sum(axis=0) @ levels))
            alive.append(float(chance.sum()))
        return Life(np.array(energy), np.array(alive))

    def _flows(self, policy: Policy) -> list[Any]:
        """Matrices that carry chances a step on: by the steps without a bite, and with one."""
        model = self.model
        flow = action_probabilities(model, policy)[:, :, None] * model.probability
        shape = (model.n_states, model.n_states)
        return [
            matrix_of(model.next_state[used], np.nonzero(used)[0], flow[used], shape)
            for used in ((flow > 0) & (model.reward <= 0), (flow > 0) & (model.reward > 0))
        ]


def forage(
    meadow: Meadow, rng: random.Random, *, lives: int, memory: int = 4, decay: float = 0.5
) -> Floats:
    """Learn the value of each distance as a `Rabbit`, always taking a best move."""
    world, compressed = Sampler(meadow.model, rng.random), meadow.distances[meadow.results]
    rabbit = Rabbit(np.zeros((meadow.size, 1)), {"memory": memory, "decay": decay})
    values: Floats = rabbit.q[:, 0]
    for _ in range(lives):
        state, energy = world.reset(), meadow.energy
        for _ in range(meadow.lifetime):
            move = Lottery(greedy_choices(values[compressed[state]]).tolist(), rng.random).draw()
            next_state, change, _ = world.step(state, move)
            rabbit.update(_VISIT._replace(state=compressed[state, move], reward=change))
            state, energy = next_state, energy + change
            if energy <= STARVED:
                break
        rabbit.end_life()
    return values
