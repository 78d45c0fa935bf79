"""The same secret gives the same hidden mazes as in the first release.

A course regrades and hears appeals long after an upgrade, so these digests must never change.
"""

import hashlib

import pytest
from harness import SECRET

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.cases.feature_worlds import family
from reference.robot import Priorities

RELEASED = {
    "approximate-q": {
        "careful-robot": "46201cff",
        "hasty-robot": "e830d1b6",
        "new-maze": "0bdb3ba2",
    },
    "dyna-q": {"small": "685fe2f4", "medium": "24b08f6e", "large": "1b2ccf71"},
    "exploration": {"small": "48d00b06", "large": "dd7cc23f", "icy": "63fa835c"},
    "forager": {"long-memory": "3e38c385", "lean": "f46eaf62", "hungry": "61999b36"},
    "kui-mdp": {
        "small": "e1f0def0",
        "lopsided": "fcb1ca1e",
        "costly": "c7cbfee9",
        "two-goals": "a42f8f08",
        "large": "ca9db0cf",
    },
    "kui-rl": {
        "tiny": "0b10926c",
        "small": "0efc95a9",
        "medium": "6ea7137b",
        "large": "a1eaf7ad",
        "huge": "37210e2b",
    },
    "linear-values": {"short": "c4458ec7", "long": "9a4e49f0", "quadratic": "b772c1e9"},
    "model-based": {"small": "7cc2b999", "costly": "c25518bd", "large": "7906e1ce"},
    "q-learning": {"small": "7cc2b999", "medium": "8c141e95", "large": "3f12ce6a"},
    "sarsa": {"small": "7cc2b999", "risky": "f60a01e4", "large": "3f12ce6a"},
    "td-evaluation": {"small": "7cc2b999", "medium": "8c141e95", "large": "3f12ce6a"},
}
RELEASED_FEATURE_MAZES = "b70bdf39"


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def hidden_mazes(name):
    """A case without a maze makes its world from its seed, so the seed stands for it."""
    cases = Cases(load(name), SECRET.encode()).all()
    return {
        case.name: digest((case.maze.rows, case.maze.cell_rewards) if case.source else case.seed)
        for case in cases
        if case.hidden
    }


def feature_mazes():
    worlds = family("maze", Priorities(), SECRET.encode(), shuffled=True)
    return digest([one.world.layout for one in (worlds.training, *worlds.unseen)])


@pytest.mark.parametrize("name", RELEASED)
def test_a_shipped_assignment_keeps_its_hidden_mazes(name):
    assert hidden_mazes(name).items() >= RELEASED[name].items()


def test_the_mazes_of_approximate_q_stay_the_same():
    assert feature_mazes() == RELEASED_FEATURE_MAZES
