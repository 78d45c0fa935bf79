"""Typical mistakes in a Bellman backup, each as the backups that a planner with it would do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from grader.diagnosis.planning.problem import Problem
from grader.findings.naming import Mistake
from reference.backup import Backup, best
from reference.maze import Slip
from reference.model import Bools, Floats
from reference.policies import uniform_policy

MistakenBackups = Callable[[Problem], Iterator[Backup]]
"""One backup for each form of a mistake, in the same order for all problems of one kind."""

_GAMMAS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999)

CATALOGUE: dict[Mistake, MistakenBackups] = {}


@dataclass(frozen=True, eq=False)
class Suspect:
    """One way to make a mistake, with its backup for each problem."""

    mistake: Mistake
    backups: tuple[Backup, ...]
    detail: str = ""


def suspects(problems: list[Problem], gamma: float) -> Iterator[Suspect]:
    """`gamma` is the case's own, which a student may have written into the code."""
    for mistake, backups_of in CATALOGUE.items():
        for backups in zip(*map(backups_of, problems), strict=False):
            yield Suspect(mistake, backups)
    for used in sorted({*_GAMMAS, gamma} - {0, 1}):
        backups = tuple(_discounted(problem, used) for problem in problems)
        yield Suspect(WRONG_GAMMA, backups, f"Your answer is the right one for gamma {used:g}.")


def worst(q: Floats, allowed: Bools) -> Floats:
    return -best(-q, allowed)


def _mistake(code: str, message: str, hint: str) -> Callable[[MistakenBackups], MistakenBackups]:
    return partial(CATALOGUE.setdefault, Mistake(code, message, hint, context="planning"))


def _discounted(problem: Problem, gamma: float) -> Backup:
    return replace(problem.backup, weight=gamma * problem.model.continuing)


def _weighted(problem: Problem, rewards: Floats | Bools, values: Floats | Bools) -> Backup:
    """With these weights on each outcome's reward and next value, in place of its probability."""
    model = problem.model
    reward = model.expected_reward if problem.maze else (rewards * model.reward).sum(axis=2)
    return replace(problem.backup, reward=reward, weight=model.gamma * values * ~model.terminated)


def _only(problem: Problem, outcome: str) -> Bools:
    """Marks the first, the last or the likeliest outcome of each action."""
    chances = problem.model.probability
    places = np.arange(chances.shape[2])
    rank = {"first": -places, "last": places, "likeliest": chances}[outcome]
    return np.asarray(places == np.where(chances > 0, rank, -np.inf).argmax(axis=2)[..., None])


WRONG_GAMMA = Mistake(
    "wrong-gamma",
    "Your code discounts by another number than the gamma that it is given.",
    "Look for a constant or a default value that is used in place of gamma, for a call that does "
    "not pass gamma on, and for gamma applied twice.",
    context="planning",
)
NO_DISCOUNT = Mistake(
    "no-discount",
    "Your backup does not multiply the next state's value by gamma.",
    "An action's value is its reward plus gamma times the value of the next state.",
    context="planning",
)
CATALOGUE[WRONG_GAMMA] = lambda problem: iter([_discounted(problem, problem.model.gamma**2)])
CATALOGUE[NO_DISCOUNT] = lambda problem: iter([_discounted(problem, 1.0)])


@_mistake(
    "no-bootstrap",
    "Your backup uses only the reward, and leaves out the next state's value.",
    "Add gamma times the next state's value. Only a step that ends the episode has none.",
)
def _no_bootstrap(problem: Problem) -> Iterator[Backup]:
    yield _discounted(problem, 0.0)


@_mistake(
    "reward-dropped",
    "Your backup uses only the next state's value, and leaves out the reward.",
    "An action's value is its reward plus gamma times the value of the next state.",
)
def _reward_dropped(problem: Problem) -> Iterator[Backup]:
    if not problem.maze:
        yield replace(problem.backup, reward=np.zeros_like(problem.backup.reward))


@_mistake(
    "misplaced-bracket",
    "In your backup, gamma or the probability multiplies the wrong terms.",
    "Each outcome adds probability * (reward + gamma * next value). Check your brackets.",
)
def _misplaced_bracket(problem: Problem) -> Iterator[Backup]:
    chances = problem.model.probability
    if not problem.maze:
        yield replace(problem.backup, reward=problem.model.gamma * problem.backup.reward)
        yield _weighted(problem, chances, chances > 0)
        yield _weighted(problem, chances > 0, chances)


@_mistake(
    "sign-error",
    "Your backup subtracts the reward or the next state's value instead of adding it.",
    "An action's value is its reward plus gamma times the value of the next state.",
)
def _sign_error(problem: Problem) -> Iterator[Backup]:
    yield replace(problem.backup, weight=-problem.backup.weight)
    if not problem.maze:  # A policy alone cannot tell this from taking the minimum.
        yield replace(problem.backup, reward=-problem.backup.reward)


@_mistake(
    "value-of-current-state",
    "Your backup uses the value of the current state in place of the next state's.",
    "Check which state you look up in your table of values.",
)
def _own_value(problem: Problem) -> Iterator[Backup]:
    model = problem.model
    here = np.broadcast_to(np.arange(model.n_states)[:, None, None], model.next_state.shape)
    if not problem.maze:
        yield replace(problem.backup, next_state=here)
        yield replace(problem.backup, next_state=here, weight=model.gamma * model.probability)


@_mistake(
    "slip-ignored",
    "Your backup uses only one outcome of each action, but an action can have several.",
    "Add up all of an action's outcomes, each times its probability. Check for `=` in place of "
    "`+=`, and for a line that belongs inside the loop over outcomes.",
)
def _one_outcome(problem: Problem) -> Iterator[Backup]:
    for outcome in ("likeliest", "first", "last"):
        only = _only(problem, outcome)
        yield _weighted(problem, only, only)
        yield _weighted(problem, *[only * problem.model.probability] * 2)


@_mistake(
    "reward-of-one-outcome",
    "Your backup takes the reward of a single outcome, but each outcome has its own reward.",
    "The reward belongs inside the sum: probability * (reward + gamma * next value).",
)
def _one_reward(problem: Problem) -> Iterator[Backup]:
    for outcome in () if problem.maze else ("first", "last"):
        yield _weighted(problem, _only(problem, outcome), problem.model.probability)


@_mistake(
    "probabilities-ignored",
    "Your backup does not multiply each outcome by its probability.",
    "For each action, add up probability * (reward + gamma * next value) over its outcomes.",
)
def _probabilities_ignored(problem: Problem) -> Iterator[Backup]:
    listed = problem.model.probability > 0
    equal = listed / np.maximum(listed.sum(axis=2, keepdims=True), 1)
    yield _weighted(problem, equal, equal)
    yield _weighted(problem, listed, listed)


@_mistake(
    "repeated-outcomes-lost",
    "When several outcomes of an action lead to the same state, your code counts only one of them.",
    "Add up their probabilities. Storing them with `=` in a dict or an array keeps only the last.",
)
def _repeats_lost(problem: Problem) -> Iterator[Backup]:
    model = problem.model
    listed, chances, counts = model.next_state, model.probability, model.probability > 0
    if maze := problem.maze:  # The KUI packages list all four slips, even those that never happen.
        listed = replace(maze, slip=Slip(0.25, 0.25, 0.25, 0.25)).model("exit").next_state
        slip, counts = maze.slip, np.ones(listed.shape, bool)
        chances = counts * np.array([slip.forward, slip.right, slip.backward, slip.left])
    kept = chances.copy()
    for later in range(1, listed.shape[2]):
        repeated = (listed[..., :later] == listed[..., later, None]) & counts[..., later, None]
        kept[..., :later][repeated] = 0.0
    if maze:
        weight = model.gamma * kept * problem.decisions[:, None, None]
        yield replace(problem.backup, weight=weight, next_state=listed)
    else:
        yield _weighted(problem, kept, kept)


@_mistake(
    "terminal-reward-dropped",
    "Your code leaves out the reward that is paid at the end of an episode.",
    "Nothing follows the end of an episode, but its last reward still counts.",
)
def _terminal_reward_dropped(problem: Problem) -> Iterator[Backup]:
    model = problem.model
    yield replace(problem.backup, reward=(model.continuing * model.reward).sum(axis=2))


@_mistake(
    "step-reward-dropped",
    "Your code counts only the rewards at the end of an episode, and not those of ordinary steps.",
    "Add the reward in every backup, not only in a terminal state's.",
)
def _step_reward_dropped(problem: Problem) -> Iterator[Backup]:
    model = problem.model
    final = model.probability * model.terminated
    yield replace(problem.backup, reward=(final * model.reward).sum(axis=2))


@_mistake(
    "terminal-not-absorbing",
    "Your code goes on collecting rewards after a goal or a danger, but the episode ends there.",
    "A terminal state's value is its reward. Set it once, and leave it out of your sweeps.",
)
def _not_absorbing(problem: Problem) -> Iterator[Backup]:
    model = problem.model
    if problem.maze:
        for next_state in (problem.maze.model("unlatched").next_state, model.next_state):
            weight = model.gamma * model.probability
            yield replace(problem.backup, next_state=next_state, weight=weight)


def _picking(problem: Problem, pick: Callable[[Floats, Bools], Floats]) -> Iterator[Backup]:
    if problem.policy is None:
        yield replace(problem.backup, pick=pick)


@_mistake(
    "min-instead-of-max",
    "Your code takes the worst action instead of the best one.",
    "Larger values are better. Check for `min`, `argmin` or a reversed comparison, both in the "
    "backup and where you choose the policy.",
)
def _minimum(problem: Problem) -> Iterator[Backup]:
    return _picking(problem, worst)


@_mistake(
    "argmax-instead-of-max",
    "Your backup stores the number of the best action in place of its value.",
    "Use `max` for a state's value, and `argmax` only for the policy.",
)
def _argmax(problem: Problem) -> Iterator[Backup]:
    if not problem.maze:
        yield from _picking(problem, lambda q, offered: np.where(offered, q, -np.inf).argmax(-1))


@_mistake(
    "max-clipped-at-zero",
    "Your search for the best action's value never goes below zero, but values can be negative.",
    "Start the search from minus infinity, or use `max` over the actions.",
)
def _clipped(problem: Problem) -> Iterator[Backup]:
    if not problem.maze:
        yield from _picking(problem, lambda q, offered: np.maximum(best(q, offered), 0.0))
        return
    reward = problem.backup.reward[:, 0]
    for floor in (np.where(problem.decisions, 0.0, reward), reward):
        yield from _picking(problem, partial(_at_least, floor))


def _at_least(floor: Floats, q: Floats, allowed: Bools) -> Floats:
    return np.maximum(best(q, allowed), floor)


def _following(problem: Problem, policy: Floats | Bools | None) -> Backup:
    return replace(problem.backup, policy=None if policy is None else policy.astype(float))


@_mistake(
    "mean-instead-of-max",
    "Your backup takes the mean or the sum of the actions' values. That evaluates a random policy.",
    "To find the optimal values, take the largest of the actions' values.",
)
def _mean(problem: Problem) -> Iterator[Backup]:
    if problem.policy is None:
        yield _following(problem, uniform_policy(problem.model))
        yield _following(problem, problem.model.allowed)


@_mistake(
    "value-iteration-instead-of-evaluation",
    "Your backup takes the best action's value. That is value iteration, not policy evaluation.",
    "Use the action that the given policy takes, or weigh each action by its probability.",
)
def _maximum(problem: Problem) -> Iterator[Backup]:
    if problem.policy is not None:
        yield _following(problem, None)


@_mistake(
    "policy-ignored",
    "Your backup does not weigh the actions as the given policy does.",
    "Multiply each action's value by the probability that the policy takes it, and add them up. "
    "If the policy has one action for each state, use only that action.",
)
def _policy_ignored(problem: Problem) -> Iterator[Backup]:
    if (policy := problem.policy) is not None:
        actions, allowed = np.arange(problem.model.n_actions), problem.model.allowed
        likeliest = actions == policy.argmax(axis=1)[:, None]
        first, last = allowed & (actions == 0), allowed & (actions == actions[-1])
        for weights in (
            uniform_policy(problem.model),
            allowed,
            likeliest,
            first,
            last,
            policy * last,
        ):
            yield _following(problem, weights)
