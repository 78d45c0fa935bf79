"""The problems that a planner is set on one case: the case's own, and two probes."""

import functools
import itertools
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from grader.core.seeds import derive
from grader.diagnosis.planning import probes
from grader.diagnosis.planning.problem import Problem, loosest_threshold
from grader.interfaces.adapted import OpenParameters
from grader.sandbox.space import space_of
from reference.evaluation import evaluate
from reference.model import Floats, Model, World
from reference.policies import uniform_policy

ARRAYS = ("transitions", "rewards", "transition_rewards")
MODELS = ("P", "env", "old_env", *ARRAYS)
POLICIES = ("policy", "policy_matrix")

_POLICY_DRAWS = 200
_TOLERANCE = 1e-3
_TOLERANCES = ("tol", "theta", "eps", "epsilon", "threshold", "delta", "min_difference")
_CAPS = ("max_sweeps", "max_iter", "max_iters", "max_iteration", "max_iterations", "num_iter")
"""The names under which courses pass a tolerance, and a limit on the number of sweeps."""
_PROBE_GAMMAS = (0.53, 0.54, 0.55, 0.56, 0.57, 0.63, 0.64, 0.65)
_PROBE_REWARDS = ((-90, -10), (-40, 90))
_PROBE_ROUNDING = 5e-4
"""What is left of the values' error after twenty sweeps, for code that has such a limit."""
_MOST_CAPPED_SWEEPS = 10_000


class Parameters(OpenParameters):
    gamma: float = Field(0.9, gt=0, le=1, description="The discount.")
    tolerance: float | None = Field(
        None, gt=0, description="The largest change of a value at which sweeps may stop."
    )
    max_sweeps: int | None = Field(None, ge=2, description="Sweeps may stop after this many.")
    sweeps: int | None = Field(
        None, ge=1, le=10_000, description="Ask for the values after exactly this many sweeps."
    )


@dataclass(frozen=True)
class Task:
    """What a part asks for, as far as its problems depend on it."""

    names: frozenset[str]
    """What its adapter names."""
    evaluates: bool
    is_one_step: bool
    in_place: tuple[bool, ...]

    def names_any(self, names: tuple[str, ...]) -> bool:
        return not self.names.isdisjoint(names)


@dataclass(frozen=True, eq=False)
class Question:
    problem: Problem
    policy: Floats | None
    """The one that the adapter can name."""
    is_probe: bool = False

    @functools.cached_property
    def setup(self) -> dict[str, Any]:
        """For `inside.drivers.planner`."""
        world, start = self.problem.world, self.problem.start
        fills_grid = world.layout and len("".join(world.layout)) == world.model.n_states
        return {
            "answer": "plan",
            "space": space_of(world),
            "P": world.model.table(),
            "terminals": np.flatnonzero(world.model.absorbing).tolist(),
            "shape": world.layout and fills_grid and (len(world.layout), len(world.layout[0])),
            "policy": None if self.policy is None else self.policy.tolist(),
            "values": None if start is None else start.tolist(),
        }

    def parameters(self, given: Parameters) -> dict[str, Any]:
        own = {"gamma": self.problem.model.gamma}
        sweeps = {"sweeps": self.problem.sweeps} if given.sweeps else {}
        return {name: v for name, v in given.model_dump().items() if v is not None} | own | sweeps

    def with_model(self, model: Model) -> "Question":
        world = replace(self.problem.world, model=model)
        return replace(self, problem=replace(self.problem, world=world))


def questions(
    task: Task, world: World, given: Parameters, seed: bytes, fresh: int = 0
) -> tuple[Question, ...]:
    """The case's own comes first. A whole class shares them, and all that they have worked out."""
    numbers = _numbers(given.model_dump(), task)
    tolerance = given.tolerance or max([_TOLERANCE, *(numbers.get(n, 0) for n in _TOLERANCES)])
    tolerance = loosest_threshold(tolerance, given.gamma)
    cap = min((int(numbers[name]) for name in _CAPS if name in numbers), default=None)
    return _questions(task, world, given.gamma, tolerance, cap, given.sweeps, seed, fresh)


def _numbers(given: Mapping[str, Any], task: Task) -> dict[str, float]:
    known = task.names | {"max_sweeps"}
    return {n: v for n, v in given.items() if n in known and isinstance(v, int | float)}


@functools.lru_cache(maxsize=64)
def _questions(
    task: Task,
    world: World,
    gamma: float,
    tolerance: float,
    cap: int | None,
    sweeps: int | None,
    seed: bytes,
    fresh: int,
) -> tuple[Question, ...]:
    world = probes.with_end_state(replace(world, model=replace(world.model, gamma=gamma)))
    asked = Problem(world, tolerance, sweeps=sweeps, in_place=task.in_place)
    own = _question(task, asked, random.Random(derive(seed, "policy")))
    if cap and not own.problem.sweeps and np.isfinite(own.problem.limit).all():
        own = replace(own, problem=_capped(own.problem, cap))
    rng = random.Random(derive(seed, "planner probes", fresh))
    others = (_question(task, problem, rng) for problem in _probes(task, asked, rng))
    return own, *(replace(other, is_probe=True) for other in others)


def _question(task: Task, problem: Problem, rng: random.Random) -> Question:
    model = problem.model
    if task.names_any(POLICIES) or task.is_one_step:
        for _ in range(_POLICY_DRAWS):  # A policy that never meets a reward would test nothing.
            policy = probes.some_policy(model, rng, is_random="policy" not in task.names)
            if evaluate(model, policy).any():
                break
    else:
        policy = uniform_policy(model)
    if task.evaluates:
        problem = replace(problem, policy=policy)
    if task.is_one_step:
        problem = replace(problem, start=evaluate(model, policy), sweeps=1, in_place=(False,))
    return Question(problem, policy if task.names_any(POLICIES) else None)


def _capped(problem: Problem, cap: int) -> Problem:
    """A limit on the sweeps can stop right code before its tolerance does."""
    optimal = np.eye(problem.model.n_actions)[problem.solution.policy]
    evaluation = replace(problem.backup, policy=optimal)
    changes = [problem.tolerance]
    for backup in (problem.backup, evaluation)[: 1 + (problem.policy is None)]:
        pairs = itertools.pairwise(problem.after_sweeps(backup, in_place=False))
        for before, after in itertools.islice(pairs, min(max(cap - 1, 1), _MOST_CAPPED_SWEEPS)):
            if (change := float(np.abs(after - before).max())) < problem.tolerance:
                break
        changes.append(change)
    return replace(problem, tolerance=max(changes))


def _probes(task: Task, problem: Problem, rng: random.Random) -> list[Problem]:
    """They change only what the adapter names, for nothing else can reach the student's code."""
    model, takes_gamma = problem.model, "gamma" in task.names
    if not task.names_any(MODELS):
        models = [model] * takes_gamma
    elif takes_gamma or probes.can_end_anywhere(model):
        unit = max(1, round(100 * problem.tolerance))
        models = [probes.redrawn(model, rng, *bounds, unit) for bounds in _PROBE_REWARDS]
        live = np.flatnonzero(~model.absorbing)
        if probes.can_end_anywhere(model) and len(live) > 2:
            # A stopping test that heeds only the first state, or the last, now stops far too soon.
            models[1] = probes.ending_at_once(models[1], live[[0, -1]])
    else:  # With other rewards, a loop might gain for ever, or never settle.
        models = [replace(model, reward=model.reward * rng.randint(11, 19) / 10)]
    found = []
    for number, (one, gamma) in enumerate(zip(models, rng.sample(_PROBE_GAMMAS, 2), strict=False)):
        world = replace(problem.world, model=replace(one, gamma=gamma) if takes_gamma else one)
        sweeps = 2 + number if problem.sweeps and "sweeps" in task.names else problem.sweeps
        found.append(replace(problem, world=world, sweeps=sweeps, rounding=_PROBE_ROUNDING))
    return found
