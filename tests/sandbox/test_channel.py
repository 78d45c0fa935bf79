"""Properties of the channel, with the stepper and the dealer joined directly."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.inside import wire
from grader.inside.stepper import Stepper
from grader.sandbox import transcript
from grader.sandbox.child import Forgery, Output, Stopped
from grader.sandbox.dealer import Dealer
from reference import worlds
from reference.maze import Maze, Slip

MODEL = Maze.from_text("...G\n.#.D\nS...", slip=Slip(0.7, 0.1, 0.15, 0.05)).model("unlatched")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
MOVES = st.lists(st.integers(0, 3) | st.just("reset") | st.tuples(st.integers(0, 10)), max_size=60)


class Joined:
    def __init__(
        self, model=MODEL, seed=b"seed", budget=None, jumps=True, max_steps=10**6, parking=None
    ):
        self.dealer = Dealer(model, seed, max_steps, budget, jumps, parking)
        self.blocks = []
        self.stepper = Stepper(self)
        self.stepper.open(self.dealer.describe(), lambda *outcome: outcome, RuntimeError)

    def ask(self, kind, body):
        answer = self.dealer.deal if kind == wire.DEAL else self.dealer.start
        self.blocks.append(answer(bytes(body)))
        return self.blocks[-1]

    def send(self, kind, body):
        self.dealer.replay(bytes(body))

    def play(self, moves):
        seen, state = [], self.stepper.reset()
        for move in moves:
            if isinstance(move, int):
                seen.append((state, move, *self.stepper.step(move)))
                state = seen[-1][2]
            else:
                state = self.stepper.reset(None if move == "reset" else move[0])
        self.stepper.flush()
        return seen


@seeded
@given(MOVES, st.integers(1, 30))
def test_the_parent_learns_exactly_what_the_agent_saw(moves, repeats):
    joined = Joined()
    seen = joined.play(moves * repeats)
    known = joined.dealer.experience()
    columns = known.states, known.actions, known.next_states, known.rewards, known.terminated
    assert list(zip(*columns, strict=True)) == seen
    assert joined.stepper.steps() == len(seen) == known.episode_lengths.sum()
    assert known.episode_returns.sum() == pytest.approx(sum(step[3] for step in seen))


@seeded
@given(MOVES, st.integers(1, 30))
def test_neither_the_size_of_blocks_nor_watching_changes_an_outcome(moves, repeats):
    watched, calls = Joined(), []
    watched.stepper.observer = lambda *pair: calls.append(pair)
    seen = Joined().play(moves * repeats)
    assert Joined(budget=10**6).play(moves * repeats) == seen
    assert watched.play(moves * repeats) == seen
    assert calls == [step[:2] for step in seen]


@seeded
@given(MOVES)
def test_a_pairs_outcomes_do_not_depend_on_what_else_was_tried(moves):
    tries = [(9,), 0] * 40
    seen = Joined().play(moves + tries)
    assert [step for step in seen if step[:2] == (9, 0)][:40] == Joined().play(tries)


def test_outcomes_follow_the_models_probabilities_and_the_seed():
    joined, tries = Joined(), [(9,), 0] * 40_000
    seen = joined.play(tries)
    shares = joined.dealer.experience().counts[9, 0] / len(seen)
    assert shares == pytest.approx([0.7, 0.15, 0.05, 0.1], abs=0.01)
    assert Joined(seed=b"other").play(tries[:200]) != seen[:100]


def test_a_random_start_is_drawn_by_the_parent():
    model = worlds.gridworld().model
    joined = Joined(model)
    assert {joined.stepper.reset() for _ in range(300)} == set(np.flatnonzero(model.start))


def test_the_parent_knows_each_random_start_and_parks_the_later_ones():
    model = worlds.gridworld().model
    free, parked = Joined(model), Joined(model, parking=(200, 5))
    seen = free.play(["reset", 0] * 300)
    assert free.dealer.experience().states.tolist() == [step[0] for step in seen]
    starts = [step[0] for step in parked.play(["reset", 0] * 300)]
    assert starts == [step[0] for step in seen[:199]] + [5] * 101


def test_blocks_tell_only_of_the_states_that_were_stepped_from():
    joined = Joined()
    states = {step[0] for step in joined.play([0, 0, 1])}
    assert {state for state, _ in joined.stepper._withheld} == states
    assert len(joined.blocks) == len(states)


def test_a_block_under_a_budget_tells_of_one_outcome_only():
    joined = Joined(budget=3)
    joined.play([0, 0, 1])
    assert {len(block) for block in joined.blocks} == {wire.BLOCK.size + wire.OUTCOME.size + 1}
    with pytest.raises(Forgery, match="budget"):
        joined.stepper.step(0)


def test_a_jump_is_a_forgery_where_the_interface_has_none():
    with pytest.raises(Forgery):
        Joined(jumps=False).play([(3,)])


def test_steps_past_the_cap_stop_the_run():
    with pytest.raises(Stopped):
        Joined(max_steps=100).play([0] * 200)


@seeded
@given(st.lists(st.tuples(st.integers(0, 2), st.lists(st.sampled_from(b"\0\1\3\4\xfe\xff")))))
def test_any_messages_give_a_possible_trajectory_or_a_forgery(messages):
    dealer = Dealer(MODEL, b"seed", 10**6, None, jumps=True)
    with contextlib.suppress(Forgery):
        for kind, body in messages:
            (dealer.deal, dealer.start, dealer.replay)[kind](bytes(body))
    known = dealer.experience()
    continues = np.setdiff1d(np.arange(1, len(known)), known.resets)
    assert (known.states[continues] == known.next_states[continues - 1]).all()


@seeded
@given(st.lists(st.tuples(st.binary(max_size=40), st.integers(1, 2000)), max_size=8))
def test_any_output_is_kept_small_and_plain(chunks):
    output = Output()
    for chunk, repeats in chunks:
        output.add(chunk * repeats)
    text = transcript.read(output, "/folder").text
    assert len(text) < 4100
    assert not set(text) & set("\0\a\x1b\r\x9b")
    assert len(output.head + output.tail) + output.dropped == sum(len(c) * n for c, n in chunks)
