"""Steps a world that this process cannot see.

The parent deals blocks of outcomes for the state that the agent is in. Steps pop them locally and
are logged, and the parent replays the log to learn what really happened.
"""

import io
import operator
from collections.abc import Callable
from typing import Any, NoReturn, Self

from grader.inside import wire

Row = dict[Any, Any]
"""One state's blocks by action, and its own number under `_HERE`."""
Block = tuple[bytearray, dict[int, tuple[Any, Row]]]
"""The slots of an action's coming outcomes, and each slot's result and next row."""

_HERE = object()
_RESET = bytes([wire.RESET])
_FLUSH_BYTES = 1 << 16


class Stepper:
    """An environment's engine. A driver calls `open`, then hands `step` to the agent."""

    def __init__(self, channel: wire.Channel) -> None:
        self._channel = channel
        self._log = bytearray()
        self._counted = 0
        self._row: Row = {}
        self._withheld: dict[tuple[int, int], Block] = {}
        self._starts: list[int] = []
        self.observer: Callable[[int, int], None] | None = None
        """While set, it is called with the state and action before every step."""
        self.before_step: Callable[[], None] | None = None
        self.awaits_parent = False
        self.end_run: Callable[[BaseException], NoReturn] = _raise
        """The session's way to end the run with an error that the agent cannot catch."""
        self._rows: list[Row] = []

    def open(
        self,
        world: dict[str, Any],
        present: Callable[[int, float, bool], Any],
        not_running: Callable[[], BaseException],
        *,
        to_action: Callable[[Any], int] = operator.index,
        latch: bool = False,
    ) -> None:
        """Prepare for the world that the setup describes.

        `present(next_state, reward, terminated)` makes what `step` returns; a result is reused, so
        it must be immutable. `not_running()` is raised by a step before the first reset and, with
        `latch`, after an episode's end. `to_action` converts what is not plainly an action.
        """
        self._start: int | None = world["start"]
        self._actions = range(world["n_actions"])
        self._rows = [{} for _ in range(world["n_states"])]
        self._present, self._not_running = present, not_running
        self._to_action, self._latch = to_action, latch
        self._outcomes: dict[tuple[int, float, bool], tuple[Any, Row]] = {}

    def steps(self) -> int:
        return self._counted + len(self._log)

    def call_before_each_step(self, action: Callable[[], None]) -> None:
        self.before_step = action
        self._withhold_all()

    def observe(self, observer: Callable[[int, int], None]) -> None:
        """Set `observer` in the middle of a run."""
        self.observer = observer
        self._withhold_all()

    def _withhold_all(self) -> None:
        for row in self._rows:
            for number in row.keys() - {_HERE}:
                self._withheld[row[_HERE], number] = row.pop(number)

    def step(self, action: Any) -> Any:
        try:
            slots, outcomes = self._row[action]
        except (KeyError, TypeError):
            slots = None
        if not slots:
            action, (slots, outcomes) = self._refill(action)
        self._log.append(action)
        result, self._row = outcomes[slots.pop()]
        return result

    def reset(self, state: int | None = None) -> int:
        """Begin an episode at the world's start, or at `state` where the interface allows it."""
        if state is not None:
            self._note(bytes([wire.JUMP]) + wire.STATE.pack(state))
        else:
            state = self._random_start() if self._start is None else self._start
            self._note(_RESET)
        self._row = self._row_of(state)
        return state

    def flush(self) -> None:
        if self._log:
            self._channel.send(wire.LOG, self._take_log())

    def __deepcopy__(self, memo: object) -> Self:
        return self  # There is one world and one log, however the agent copies its environment.

    def _ask(self, kind: int, body: bytes | bytearray) -> bytes:
        self.awaits_parent = True
        answer = self._channel.ask(kind, body)
        self.awaits_parent = False
        return answer

    def _note(self, entry: bytes) -> None:
        self._log += entry
        self._counted -= len(entry)
        if len(self._log) > _FLUSH_BYTES:
            self.flush()

    def _take_log(self) -> bytearray:
        log, self._log = self._log, bytearray()
        self._counted += len(log)
        return log

    def _row_of(self, state: int) -> Row:
        row = self._rows[state]
        row[_HERE] = state
        return row

    def _random_start(self) -> int:
        if not self._starts:
            states = self._ask(wire.START, self._take_log())
            self._starts = [state for (state,) in wire.STATE.iter_unpack(states)]
        return self._starts.pop()

    def _refill(self, action: Any) -> tuple[int, Block]:
        if self.before_step:
            self.before_step()
        row = self._row
        if not row:
            raise self._not_running()
        number = self._to_action(action)
        if number not in self._actions:
            raise ValueError(f"{action!r} is not an action: they are 0 to {self._actions[-1]}")
        state = row[_HERE]
        block = row.pop(number, None) or self._withheld.pop((state, number), None)
        if not (block and block[0]):
            self._deal(state, number)
            block = self._withheld.pop((state, number))
        if self.observer is None and self.before_step is None:
            row[number] = block
        else:  # An empty row brings the next step here too, so the quick path needs no test.
            self._withheld[state, number] = block
            if self.observer:
                self.observer(state, number)
        return number, block

    def _deal(self, state: int, action: int) -> None:
        blocks = io.BytesIO(self._ask(wire.DEAL, bytes([action]) + self._take_log()))
        while head := blocks.read(wire.BLOCK.size):
            number, n_outcomes, n_steps = wire.BLOCK.unpack(head)
            described = wire.OUTCOME.iter_unpack(blocks.read(n_outcomes * wire.OUTCOME.size))
            outcomes = {
                one[0]: self._outcomes.get(one[1:]) or self._outcome(*one[1:]) for one in described
            }
            self._withheld[state, number] = bytearray(blocks.read(n_steps)), outcomes

    def _outcome(self, next_state: int, reward: float, terminated: bool) -> tuple[Any, Row]:
        row = {} if terminated and self._latch else self._row_of(next_state)
        outcome = self._present(next_state, reward, terminated), row
        self._outcomes[next_state, reward, terminated] = outcome
        return outcome


def _raise(error: BaseException) -> NoReturn:
    raise error
