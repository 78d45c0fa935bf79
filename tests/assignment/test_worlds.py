"""Worlds of the instructor's own, and how states and actions are labelled."""

import pickle
import shutil

import pytest
from harness import SECRET, write

import reference as rl
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.authoring.copies import public_copy, whole_copy
from grader.cases.case import compiled
from grader.cases.labels import Labels
from grader.core.errors import UsageError
from reference.gym_env import MazeEnv

WORLDS = """
import random
from sizes import LENGTH

def chain(prize=10.0):
    onward = {s: {0: [(1, 0, -1, False)], 1: [(1, s + 1, -1, False)]} for s in range(LENGTH)}
    return onward | {LENGTH: {0: [(1, LENGTH + 1, prize, True)], 1: [(1, 0, -1, False)]}}

def secret_chain(seed):
    return chain(1234.5 + seed % 1000)

def changing():
    return chain(10 + random.random())

def crashing():
    return chain() / 2

def lopsided():
    return {0: {0: [(0.9, 1, 1, True)]}}

def nothing():
    pass
"""


def folder_with(tmp_path, *worlds, source=WORLDS):
    mazes = "".join(f'[[maze]]\nname = "m{n}"\npoints = 0\n{one}\n' for n, one in enumerate(worlds))
    toml = f'title = "T"\ninterface = "q-learning"\n{mazes}'
    files = {"assignment.toml": toml, "worlds.py": source, "support/sizes.py": "LENGTH = 6"}
    return write(tmp_path / "course", files)


def cases_in(folder, secret=SECRET):
    return Cases(load(str(folder)), secret.encode()).all()


def test_a_case_carries_its_own_world_without_the_folder(tmp_path):
    folder = folder_with(tmp_path, 'world = "worlds.py:chain"\noptions = { prize = 20 }')
    sent = pickle.dumps(cases_in(folder)[0])
    shutil.rmtree(folder)
    compiled.cache_clear()
    assert pickle.loads(sent).yardstick.optimal_return == pytest.approx(14)


def test_editing_the_world_changes_the_run_key_and_a_comment_does_not(tmp_path):
    sources = (WORLDS, WORLDS + "# A remark.\n", WORLDS.replace("10.0", "11.0"))
    first, commented, edited = (
        cases_in(folder_with(tmp_path, 'world = "worlds.py:chain"', source=one))[0].identity
        for one in sources
    )
    assert first == commented != edited


def test_copies_hold_the_same_worlds_and_students_get_no_hidden_one(tmp_path):
    hidden = 'world = "worlds.py:secret_chain"\nhidden = true'
    folder = folder_with(tmp_path, 'world = "worlds.py:chain"\noptions = { prize = 20 }', hidden)
    assignment, ours = load(str(folder)), cases_in(folder)
    assert cases_in(folder, "another secret")[1].source != ours[1].source
    public = public_copy(assignment)
    prize = str(ours[1].world.model.reward.max()).encode()
    assert not any(word in data for data in public.values() for word in (prize, b"secret_chain"))
    (theirs,) = Cases(load(str(write(tmp_path / "handout", public)))).public()
    assert theirs.source.table == ours[0].source.table
    whole = write(tmp_path / "whole", whole_copy(assignment, Cases(assignment, SECRET.encode())))
    assert [case.source.table for case in cases_in(whole)] == [case.source.table for case in ours]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('world = "worlds.py:crashing"', r"worlds\.py:16: `crashing` failed: TypeError"),
        ('world = "worlds.py:lopsided"', r"worlds\.py:18: .* P\[0\]\[0\] sum to 0\.9"),
        ('world = "worlds.py:nothing"', r"worlds\.py:21: .* not NoneType"),
        ('world = "worlds.py:changing"', "another world each time"),
        ('world = "worlds.py:chian"', "Did you mean 'chain'"),
        ('world = "worlds.py:chain"\noptions.size = 3', r"worlds\.py:5: .* 'size'"),
        ('world = "other.py:chain"', "there is no file"),
        ('world = "worlds.py:chain"\nstates = "x-y"', "needs a world that is a grid"),
        ('world = "cliff"\nactions = ["a", "b"]', "in order: up, right, down, left"),
        ('world = "Blackjack-v1"', "its own form of states"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, table, message):
    with pytest.raises(UsageError, match=message):
        cases_in(folder_with(tmp_path, table))


def test_a_grid_with_coordinates_names_and_exits():
    labels = Labels("x-y", ("north", "east", "south", "west"), exits=True)
    maze = rl.Maze(("...G", ".#.D", "S..."), rewards=rl.Rewards(step=0), gamma=0.9)
    env = MazeEnv(compiled(maze, "arrive", labels))
    assert env.reset(seed=0)[0] == (0, 0)
    steps = [env.step(action) for action in ("north", "north", "east", "east", "east")]
    assert steps[-1][:3] == ((3, 2), 0, False)
    assert steps[-1][4]["action_mask"].tolist() == [0, 0, 0, 0, 1]
    assert env.step("exit")[1:3] == (1, True)
