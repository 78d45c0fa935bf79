"""Update rules, as learners that are fed one step at a time.

They follow Sutton and Barto, chapters 5 to 7, 9 and 12. A learner does not choose actions:
`reference.learning.train` does that, and the grader feeds it the steps that a student's code took.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reference.formulas import discounted_returns, epsilon_greedy_value, td_update

Row = list[float]


class Step(NamedTuple):
    """What happened in one step, and the parameters as they stood then."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    terminated: bool
    last: bool
    """Whether the episode ends here, because it terminated or was cut off."""
    alpha: float
    gamma: float
    epsilon: float


class Learner:
    """One-step temporal-difference learning. A subclass says what the next state is worth.

    `q` has a row for each state, in which a forbidden action is worth minus infinity. `choose`
    picks one of some options at random, for an algorithm that tosses coins of its own.
    """

    formula = ""
    """The new value, as the textbook writes it."""
    on_policy = False
    """Whether it reads `step.next_action`."""
    tosses_coins = False
    """Whether it calls `choose`."""

    def __init__(
        self,
        q: Any,
        parameters: Mapping[str, Any] | None = None,
        choose: Callable[[Sequence[Any]], Any] = min,
    ) -> None:
        self.q, self.parameters, self.choose = q, parameters or {}, choose
        self.start()

    def start(self) -> None:
        """Make whatever the algorithm keeps besides its table."""

    def update(self, step: Step) -> None:
        next_value = 0.0 if step.terminated else self.next_value(self.row(step.next_state), step)
        self.learn(step, step.reward, next_value, step.gamma)

    def next_value(self, row: Row, step: Step) -> float:
        """What the next state is worth, given its action values."""
        raise NotImplementedError

    def learn(self, step: Step, reward: float, next_value: float, gamma: float) -> None:
        """Move the value of the step's state and action towards `reward + gamma * next_value`."""
        row, action = self.row(step.state), step.action
        row[action] = self.new_value(row[action], reward, next_value, step.alpha, gamma)

    new_value = staticmethod(td_update)

    def row(self, state: int) -> Row:
        """The action values that it acts on in this state."""
        row: Row = self.q[state]
        return row

    def values(self) -> Any:
        return self.q


def _td_formula(next_value: str) -> str:
    return f"Q(s, a) + alpha * (r + gamma * {next_value} - Q(s, a))"


class QLearning(Learner):
    formula = _td_formula("max Q(s', a')")

    def next_value(self, row: Row, step: Step) -> float:
        return max(row)


class Sarsa(Learner):
    formula = _td_formula("Q(s', a')")
    on_policy = True

    def next_value(self, row: Row, step: Step) -> float:
        return row[step.next_action]


class ExpectedSarsa(Learner):
    formula = _td_formula("((1 - epsilon) * max Q(s', a') + epsilon * mean Q(s', a'))")

    def next_value(self, row: Row, step: Step) -> float:
        return epsilon_greedy_value(row, step.epsilon)


class TdEvaluation(QLearning):
    """TD(0). Its table has one column, and every step's action is 0."""

    formula = "V(s) + alpha * (r + gamma * V(s') - V(s))"


class DoubleQ(Learner):
    """A coin picks the table to update. That one finds the best action, and the other values it."""

    formula = "Q1(s, a) + alpha * (r + gamma * Q2(s', argmax Q1(s', a')) - Q1(s, a))"
    tosses_coins = True

    def start(self) -> None:
        self.q = [self.q, [list(row) for row in self.q]]

    def update(self, step: Step) -> None:
        updated = self.choose((0, 1))
        self.update_table(self.q[updated], self.q[1 - updated], step)

    def update_table(self, own: list[Row], other: list[Row], step: Step) -> None:
        rows = own[step.next_state], other[step.next_state]
        next_value = 0.0 if step.terminated else self.judged_value(*rows)
        row, action = own[step.state], step.action
        row[action] = self.new_value(row[action], step.reward, next_value, step.alpha, step.gamma)

    def judged_value(self, own: Row, other: Row) -> float:
        best = max(own)
        tied = {judged for value, judged in zip(own, other, strict=True) if value == best}
        return float(self.choose(sorted(tied)))

    def row(self, state: int) -> Row:
        return [one + other for one, other in zip(self.q[0][state], self.q[1][state], strict=True)]

    def values(self) -> Any:
        """The sum of the two tables."""
        return [self.row(state) for state in range(len(self.q[0]))]


class NStep(Learner):
    """Each target is the next `n` rewards, and then the value of the state that they lead to."""

    def start(self) -> None:
        self.waiting: list[Step] = []

    @property
    def n(self) -> int:
        return int(self.parameters["n"])

    def update(self, step: Step) -> None:
        self.waiting.append(step)
        while len(self.waiting) >= self.n or (self.waiting and self.is_over(step)):
            rewards = [one.reward for one in self.waiting]
            row = self.row(step.next_state)
            next_value = 0.0 if step.terminated else self.next_value(row, step)
            reward, discount = self.n_step_terms(rewards, step.gamma)
            self.learn(self.waiting.pop(0), reward, next_value, discount)
        if step.last:
            self.waiting.clear()

    def is_over(self, step: Step) -> bool:
        return step.last

    def n_step_terms(self, rewards: list[float], gamma: float) -> tuple[float, float]:
        """The discounted sum of the rewards, and the discount of what follows them."""
        return discounted_returns(rewards, gamma)[0], gamma ** len(rewards)


class NStepSarsa(NStep, Sarsa):
    formula = "Q(s, a) + alpha * (G + gamma ** n * Q(s', a') - Q(s, a))"


class NStepQ(NStep, QLearning):
    formula = "Q(s, a) + alpha * (G + gamma ** n * max Q(s', a') - Q(s, a))"


class SarsaLambda(Sarsa):
    """SARSA's change to the latest pair is also made to earlier ones, scaled by their traces."""

    formula = "Q(s, a) + alpha * (r + gamma * Q(s', a') - Q(s, a)) * e(s, a)"
    kind = "accumulating"
    """Or "replacing", "dutch", or "clearing", which also clears the state's other actions."""
    own_alphas = False
    """Whether each pair learns with the alpha of its own last visit, as when that counts visits."""

    def start(self) -> None:
        self.traces: dict[tuple[int, int], float] = {}
        self.alphas: dict[tuple[int, int], float] = {}

    def learn(self, step: Step, reward: float, next_value: float, gamma: float) -> None:
        old = self.row(step.state)[step.action]
        change = self.new_value(old, reward, next_value, step.alpha, gamma) - old
        self.mark(step)
        for (state, action), trace in self.traces.items():
            share = self.alphas[state, action] / step.alpha if self.own_alphas else 1.0
            self.row(state)[action] += change * trace * share
        decay = self.decay(step)
        self.traces = {pair: e * decay for pair, e in self.traces.items() if e * decay > 1e-12}

    def mark(self, step: Step) -> None:
        pair = step.state, step.action
        self.alphas[pair] = step.alpha
        kept = {"accumulating": 1.0, "dutch": 1 - step.alpha}.get(self.kind, 0.0)
        if self.kind == "clearing":
            self.traces = {other: e for other, e in self.traces.items() if other[0] != step.state}
        self.traces[pair] = kept * self.traces.get(pair, 0.0) + 1

    def decay(self, step: Step) -> float:
        return 0.0 if step.last else step.gamma * float(self.parameters["lam"])


class MonteCarlo(Learner):
    """After each episode, values move towards its returns: by `alpha`, or to their mean.

    An `alpha` of NaN asks for the mean.
    """

    formula = "Q(s, a) + alpha * (G - Q(s, a))"
    first_visit = False
    backward = False
    """Whether an episode's updates run from its last step to its first."""

    def start(self) -> None:
        self.episode: list[Step] = []
        self.counts: Counter[tuple[int, int]] = Counter()

    def update(self, step: Step) -> None:
        self.episode.append(step)
        if step.last:
            returns = self.returns([one.reward for one in self.episode], step.gamma)
            for t in self.visits()[:: -1 if self.backward else 1]:
                self.learn(self.with_step_size(self.episode[t]), returns[t], 0.0, step.gamma)
            self.episode = []

    returns = staticmethod(discounted_returns)

    def visits(self) -> list[int]:
        """The steps of the episode that make an update."""
        first: dict[object, int] = {}
        for t, step in enumerate(self.episode):
            first.setdefault((step.state, step.action) if self.first_visit else t, t)
        return list(first.values())

    def with_step_size(self, step: Step) -> Step:
        if not math.isnan(step.alpha):
            return step
        self.counts[step.state, step.action] += 1
        return step._replace(alpha=1 / self.counts[step.state, step.action])
