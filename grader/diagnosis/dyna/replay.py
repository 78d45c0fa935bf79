"""Replays Dyna-Q: each real step, then the remembered steps that the agent says it planned with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.diagnosis.tabular import worked_steps
from grader.diagnosis.tabular.observation import Observation
from grader.diagnosis.tabular.replay import Bounds, Rule, Steps, replay
from grader.figures.comparisons import place
from grader.findings.naming import Evidence
from reference.model import Ints

NEVER_TRIED = -1
RIGHT = Rule()


class Account(NamedTuple):
    """One story of what an agent did: its updates in order, and the rule of each kind."""

    updates: Steps
    real: Rule = RIGHT
    planning: Rule = RIGHT


@dataclass(frozen=True, eq=False)
class DynaRun:
    """Only if `is_complete` can it be replayed."""

    seen: Observation
    planning_steps: int
    planned: Ints
    """The flat (state, action) index of every planned update."""

    @property
    def is_complete(self) -> bool:
        return len(self.planned) == len(self.seen.experience) * self.planning_steps

    @property
    def picks(self) -> Ints:
        """`planned`, with a row for each real step."""
        return self.planned.reshape(len(self.seen.experience), self.planning_steps)

    @cached_property
    def sources(self) -> Ints:
        """For each pick, the real step that a right memory recalls."""
        return self.recall()[1]

    @cached_property
    def right(self) -> Account:
        return Account(merged(self.seen.steps, self.sources))

    def recall(
        self, keep_first: bool = False, led_to: Callable[[Steps], Ints] | None = None
    ) -> tuple[Steps, Ints]:
        """The real steps as the agent took them to be, and the one recalled for each pick.

        With `led_to`, it takes itself to be in that column of the last step that it recalled.
        """
        steps, n_actions = self.seen.steps, self.seen.table.shape[1]
        states, episodes = steps.state.copy(), steps.episode.tolist()
        steps = steps._replace(state=states)
        memory = np.full(self.seen.table.size, NEVER_TRIED)
        sources = np.empty_like(self.picks)
        for now, picks in enumerate(self.picks):
            if led_to and now and episodes[now] == episodes[now - 1]:
                states[now] = led_to(steps)[sources[now - 1, -1]]
            pair = states[now] * n_actions + steps.action[now]
            if not keep_first or memory[pair] == NEVER_TRIED:
                memory[pair] = now
            sources[now] = memory[picks]
        return steps, sources

    def replayed(self, account: Account) -> Bounds:
        given, table = self.seen.setting.given, self.seen.zeros
        if account.real is account.planning:
            return replay(account.real, given, account.updates, table).table
        *_, table = self._tables(account)
        return table

    def fits(self, account: Account) -> bool:
        return not self.replayed(account).refuses(self.seen.table).any()

    def worked(self, theirs: Account) -> Evidence:
        """The first update at which their account parts from the right one."""
        before = self.seen.zeros
        pairs = zip(self._tables(self.right), self._tables(theirs), strict=True)
        for index, (right, after) in enumerate(pairs):
            if right.refuses(after.lower).any():
                return self._shown(index, before, after)
            before = right
        return ()

    def described(self) -> str:
        setting = self.seen.setting
        return (
            f"{setting.label}: {len(self.seen.experience)} steps, planning_steps "
            f"{self.planning_steps}, alpha {setting.given.alpha:g}, gamma {setting.given.gamma:g}"
        )

    def entry(self, pair: int) -> str:
        return worked_steps.entry_name(self.seen, *divmod(pair, self.seen.table.shape[1]))

    def last_step(self) -> str:
        steps, world = self.seen.steps, self.seen.setting.world
        taken = self.entry(int(steps.state[-1] * world.model.n_actions + steps.action[-1]))
        outcome = f"paid {steps.reward[-1]:g}, led to {place(world, int(steps.next_state[-1]))}"
        return f"{taken}: {outcome}" + " (terminated)" * bool(steps.terminated[-1])

    def _tables(self, account: Account) -> Iterator[Bounds]:
        """The table after each update."""
        given, table = self.seen.setting.given, self.seen.zeros
        for index in range(len(account.updates.state)):
            rule = account.planning if index % (self.planning_steps + 1) else account.real
            table = replay(rule, given, account.updates.only(slice(index, index + 1)), table).table
            yield table

    def _shown(self, index: int, before: Bounds, after: Bounds) -> Evidence:
        update = self.right.updates.only(slice(index, index + 1))
        step, planned = divmod(index, self.planning_steps + 1)
        when = (f"planned, number {planned} after " if planned else "") + f"step {step + 1}"
        return (
            ("Run", self.described()),
            ("Update", when),
            *worked_steps.of_update(RIGHT, self.seen, update, update.action[0], before, after),
        )


def merged(real: Steps, sources: Ints) -> Steps:
    """Each real step, followed by those that were recalled after it."""
    order = np.column_stack([np.arange(len(sources)), sources]).ravel()
    return Steps._make(column[order] for column in real)
