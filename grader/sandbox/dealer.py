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
_FIRST_CHUNKS = 2
"""So many are dealt together, since a request costs as much as hundreds of steps."""
_SMALL_WORLD = 1000
"""With at most so many pairs, each is tried often, and memory is no concern: one more is dealt."""
_STARTS = 128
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
        self._queues: list[bytearray | None] = [None] * (model.n_states * model.n_actions)
        self._chunks: dict[int, int] = {}
        """For each pair, how many have been drawn."""
        self._starts: list[int] = []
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
        """Replay the request's log, and answer with a block for its action.

        In a state that is new, and without a budget, the other actions get a block too.
        """
        self.replay(request[1:])
        model, first_pair = self._model, self._first_pair
        if not request or request[0] >= model.n_actions or first_pair is None:
            raise Forgery(_MISMATCH)
        pair, allowed = first_pair + request[0], self._table.allowed
        if self._queues[pair]:
            raise Forgery(_MISMATCH)
        if not allowed[pair]:
            raise Forgery("Your code took an action that is not available in its current state.")
        if self._deals_left is not None:
            return self._queued(pair, *self._draw_one(pair))
        if pair in self._chunks:
            return self._queued(pair, *self._draw(pair, 1))
        pairs = (one for one in range(first_pair, first_pair + model.n_actions) if allowed[one])
        chunks = _FIRST_CHUNKS + (len(allowed) <= _SMALL_WORLD)
        return b"".join([self._queued(one, *self._draw(one, chunks)) for one in pairs])

    def start(self, log: bytes) -> bytes:
        """Replay the log, and answer with the start states of the next episodes."""
        self.replay(log)
        if self._starts:
            raise Forgery(_MISMATCH)
        first = len(self._resets)
        states = list(_start_states(self._table, self._seed, first))
        if self._parking:
            free = max(0, self._parking[0] - first)
            states[free:] = [self._parking[1]] * len(states[free:])
        self._starts = states[::-1]
        return b"".join(map(wire.STATE.pack, self._starts))

    def replay(self, log: bytes) -> None:
        self._spend(len(log))
        queues, after, record = self._queues, self._table.first_pair_after, self._outcomes.append
        n_actions, first_pair, entries = self._model.n_actions, self._first_pair, iter(log)
        n_slots = self._model.next_state.shape[2]
        try:
            for entry in entries:
                if entry < n_actions:
                    # None stands for "no reset yet" and "never dealt"; a test would slow each step.
                    pair = first_pair + entry  # type: ignore[operator]
                    outcome = pair * n_slots + queues[pair].pop()  # type: ignore[union-attr]
                    record(outcome)
                    first_pair = after[outcome]
                else:
                    first_pair = self._restart(entry, entries) * n_actions
                    self._resets.append(len(self._outcomes))
        except (IndexError, TypeError, AttributeError):
            raise Forgery(_MISMATCH) from None
        self._first_pair = first_pair

    def _spend(self, entries: int) -> None:
        self._log_left -= entries
        if self._log_left < 0:
            raise Stopped("steps")

    def _restart(self, entry: int, entries: Iterator[int]) -> int:
        if entry == wire.RESET:
            return self._starts.pop() if self._start is None else self._start
        if entry == wire.JUMP and self._jumps_allowed:
            packed = bytes(islice(entries, wire.STATE.size))
            state = int.from_bytes(packed, "little")
            if len(packed) == wire.STATE.size and state < self._model.n_states:
                self._jumps += 1
                return state
        raise Forgery(_MISMATCH)

    def _queued(self, pair: int, slots: bytes, block: bytes) -> bytes:
        self._queues[pair] = bytearray(slots)
        return block

    def _draw(self, pair: int, chunks: int) -> tuple[bytes, bytes]:
        first = self._chunks.get(pair, 0)
        self._chunks[pair] = first + chunks
        return _drawn(self._table, self._seed, pair, range(first, first + chunks))

    def _draw_one(self, pair: int) -> tuple[bytes, bytes]:
        if not self._deals_left:
            raise Forgery("Your code took more steps than its budget allows.")
        self._deals_left -= 1
        slots = self._reserve.get(pair) or self._draw(pair, 1)[0]
        self._reserve[pair] = slots[:-1]
        return slots[-1:], self._table.block(pair, slots[-1:])


class _Table:
    """A model as plain lists, shared by every run on it."""

    def __init__(self, model: Model) -> None:
        if model.n_actions > wire.MAX_ACTIONS or model.next_state.shape[2] > wire.MAX_ACTIONS:
            raise ValueError(f"a world has at most {wire.MAX_ACTIONS} actions and outcomes")
        starts = np.flatnonzero(model.start)
        self.model = model
        self.allowed: list[bool] = model.allowed.ravel().tolist()
        self.start = int(starts[0]) if len(starts) == 1 else None
        self.first_pair_after: list[int] = (model.next_state.ravel() * model.n_actions).tolist()
        self.pair = functools.cache(self._pair)

    def block(self, pair: int, slots: bytes) -> bytes:
        """It describes only the outcomes that occur in it."""
        seen = [entry for slot, entry in enumerate(self.pair(pair)[0]) if slot in slots]
        head = wire.BLOCK.pack(pair % self.model.n_actions, len(seen), len(slots))
        return b"".join([head, *seen, slots])

    def _pair(self, pair: int) -> tuple[list[bytes], np.ndarray]:
        """The wire form of each slot, and the draws that part the slots."""
        model, place = self.model, divmod(pair, self.model.n_actions)
        columns = (model.next_state, model.reward, model.terminated)
        rows = zip(*(column[place].tolist() for column in columns), strict=True)
        packed = [wire.OUTCOME.pack(slot, *row) for slot, row in enumerate(rows)]
        return packed, _thresholds(model.probability[place])


_table = functools.lru_cache(maxsize=64)(_Table)


@functools.lru_cache(maxsize=4096)
def _drawn(table: _Table, seed: bytes, pair: int, chunks: range) -> tuple[bytes, bytes]:
    """The slots of these chunks, and their block. A whole class meets the same seeds."""
    sizes = {chunk: _CHUNK_SIZES[min(chunk, len(_CHUNK_SIZES) - 1)] for chunk in reversed(chunks)}
    if len(thresholds := table.pair(pair)[1]):
        draws = b"".join(_stream(seed, pair, chunk, size) for chunk, size in sizes.items())
        slots = _picked(thresholds, draws).astype(np.uint8).tobytes()
    else:
        slots = bytes(sum(sizes.values()))
    return slots, table.block(pair, slots)


@functools.lru_cache(maxsize=256)
def _start_states(table: _Table, seed: bytes, first: int) -> list[int]:
    draws = b"".join(_stream(seed, -1, reset, 1) for reset in range(first, first + _STARTS))
    states: list[int] = _picked(_thresholds(table.model.start), draws).tolist()
    return states


def _stream(seed: bytes, pair: int, chunk: int, size: int) -> bytes:
    return hashlib.shake_128(b"%b %d %d" % (seed, pair, chunk)).digest(size * _DRAW.itemsize)


def _picked(thresholds: np.ndarray, draws: bytes) -> np.ndarray:
    return thresholds.searchsorted(np.frombuffer(draws, _DRAW), "right")


def _thresholds(probabilities: np.ndarray) -> np.ndarray:
    """A 32-bit draw picks the slot numbered by how many of these it reaches."""
    bounds = np.rint(probabilities.cumsum() * 2**32)[:-1]
    return np.array(bounds[bounds < 2**32], _DRAW)
