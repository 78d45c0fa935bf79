"""Steps a world for a child: deals blocks of outcomes, and replays the child's log against them.

A pair's outcomes are a function of the seed, the pair and a counter, so neither the size of a
block nor the order in which pairs are tried changes them. They come from a cryptographic stream,
so no number of them tells the next one or the seed.
"""

import functools
import hashlib
from array import array
from collections.abc import Iterator
from itertools import islice

import numpy as np

from grader.inside import wire
from grader.sandbox.child import Forgery, Stopped
from grader.sandbox.experience import Experience
from reference.model import Model

_CHUNK_SIZES = (64, 256, 1024)
"""How many outcomes are drawn at once: a pair's first, second and every later time."""
_DRAW = np.dtype("<u4")
_MISMATCH = "The steps that your code reported are not those that the environment took."


class Dealer:
    def __init__(
        self,
        model: Model,
        seed: bytes,
        max_steps: int,
        budget: int | None,
        jumps: bool,
        parking: tuple[int, int] | None = None,
    ) -> None:
        """Under a hard `budget`, blocks hold one outcome, so that peeking gains nothing."""
        self._model, self._seed, self._jumps_allowed = model, seed, jumps
        self._table, self._parking = _table(model), parking
        self._start = None if parking else self._table.start
        self._log_left, self._deals_left = max_steps, budget
        self._queues: list[list[int] | None] = [None] * (model.n_states * model.n_actions)
        self._chunks: dict[int, int] = {}
        self._reserve: dict[int, bytes] = {}
        self._first_pair: int | None = None  # That of the current state.
        self._outcomes, self._resets = array("i"), array("i")
        self._jumps = 0

    def describe(self) -> dict[str, int | None]:
        """All that the child is told of the world. A random start is drawn here."""
        model = self._model
        return {
            "n_states": model.n_states,
            "n_actions": model.n_actions,
            "start": self._start,
        }

    @property
    def has_dealt(self) -> bool:
        """Whether a step was begun. Its log may not have arrived yet."""
        return bool(self._chunks)

    def experience(self) -> Experience:
        outcomes, resets = (np.frombuffer(ints, np.intc) for ints in (self._outcomes, self._resets))
        return Experience(self._model, outcomes, resets, self._jumps)

    def deal(self, request: bytes) -> bytes:
        """Replay the request's log, and answer with a block for its action."""
        self.replay(request[1:])
        if not request or request[0] >= self._model.n_actions or self._first_pair is None:
            raise Forgery(_MISMATCH)
        pair = self._first_pair + request[0]
        if self._queues[pair]:
            raise Forgery(_MISMATCH)
        if not self._model.allowed.flat[pair]:
            raise Forgery("Your code took an action that is not available in its current state.")
        slots = self._draw(pair) if self._deals_left is None else self._draw_one(pair)
        outcomes, packed, _ = self._table.pair(pair)
        self._queues[pair] = [outcomes[slot] for slot in slots]
        seen = [entry for slot, entry in enumerate(packed) if slot in slots]
        return bytes([len(seen)]) + b"".join(seen) + slots

    def start(self, log: bytes) -> bytes:
        """Replay the log, and answer with a start state."""
        self.replay(log)
        self._spend(1)
        draw = self._stream(-1, len(self._resets), 1)
        state = int(_thresholds(self._model.start).searchsorted(draw, "right")[0])
        if self._parking and len(self._resets) >= self._parking[0]:
            state = self._parking[1]
        self._begin(state)
        return wire.STATE.pack(state)

    def replay(self, log: bytes) -> None:
        self._spend(len(log))
        queues, after, record = self._queues, self._table.first_pair_after, self._outcomes.append
        n_actions, first_pair, entries = self._model.n_actions, self._first_pair, iter(log)
        try:
            for entry in entries:
                if entry < n_actions:
                    # None stands for "no reset yet" and "never dealt"; a test would slow each step.
                    outcome = queues[first_pair + entry].pop()  # type: ignore[operator, union-attr]
                    record(outcome)
                    first_pair = after[outcome]
                else:
                    first_pair = self._begin(self._restart(entry, entries))
        except (IndexError, TypeError, AttributeError):
            raise Forgery(_MISMATCH) from None
        self._first_pair = first_pair

    def _spend(self, entries: int) -> None:
        self._log_left -= entries
        if self._log_left < 0:
            raise Stopped("steps")

    def _restart(self, entry: int, entries: Iterator[int]) -> int:
        if entry == wire.RESET and self._start is not None:
            return self._start
        if entry == wire.JUMP and self._jumps_allowed:
            packed = bytes(islice(entries, wire.STATE.size))
            state = int.from_bytes(packed, "little")
            if len(packed) == wire.STATE.size and state < self._model.n_states:
                self._jumps += 1
                return state
        raise Forgery(_MISMATCH)

    def _begin(self, state: int) -> int:
        self._resets.append(len(self._outcomes))
        self._first_pair = state * self._model.n_actions
        return self._first_pair

    def _draw(self, pair: int) -> bytes:
        """The pair's next chunk of slots. Both ends pop it from the back."""
        chunk = self._chunks[pair] = self._chunks.get(pair, -1) + 1
        size = _CHUNK_SIZES[min(chunk, len(_CHUNK_SIZES) - 1)]
        thresholds = self._table.pair(pair)[2]
        if not len(thresholds):
            return bytes(size)
        slots = thresholds.searchsorted(self._stream(pair, chunk, size), "right")
        return slots.astype(np.uint8).tobytes()

    def _draw_one(self, pair: int) -> bytes:
        if not self._deals_left:
            raise Forgery("Your code took more steps than its budget allows.")
        self._deals_left -= 1
        slots = self._reserve.get(pair) or self._draw(pair)
        self._reserve[pair] = slots[:-1]
        return slots[-1:]

    def _stream(self, pair: int, chunk: int, size: int) -> np.ndarray:
        stream = hashlib.shake_128(b"%b %d %d" % (self._seed, pair, chunk))
        return np.frombuffer(stream.digest(size * _DRAW.itemsize), _DRAW)


class _Table:
    """A model as plain lists, shared by every run on it."""

    def __init__(self, model: Model) -> None:
        if model.n_actions > wire.MAX_ACTIONS or model.next_state.shape[2] > wire.MAX_ACTIONS:
            raise ValueError(f"a world has at most {wire.MAX_ACTIONS} actions and outcomes")
        starts = np.flatnonzero(model.start)
        self._model = model
        self.start = int(starts[0]) if len(starts) == 1 else None
        self.first_pair_after: list[int] = (model.next_state.ravel() * model.n_actions).tolist()
        self.pair = functools.cache(self._pair)

    def _pair(self, pair: int) -> tuple[list[int], list[bytes], np.ndarray]:
        """For each slot, its flat index and its wire form; then the draws that part the slots."""
        model, place = self._model, divmod(pair, self._model.n_actions)
        columns = (model.next_state, model.reward, model.terminated)
        rows = list(zip(*(column[place].tolist() for column in columns), strict=True))
        packed = [wire.OUTCOME.pack(slot, *row) for slot, row in enumerate(rows)]
        outcomes = list(range(pair * len(rows), (pair + 1) * len(rows)))
        return outcomes, packed, _thresholds(model.probability[place])


_table = functools.lru_cache(maxsize=64)(_Table)


def _thresholds(probabilities: np.ndarray) -> np.ndarray:
    """A 32-bit draw picks the slot numbered by how many of these it reaches."""
    bounds = np.rint(probabilities.cumsum() * 2**32)[:-1]
    return np.array(bounds[bounds < 2**32], _DRAW)
