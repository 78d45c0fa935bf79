"""A mistake is shown where it was made, and a cause is given only where it is certain."""

import pytest
from edits import edited
from mending import FOLLOW_THROUGH, LEARNER, pointed

IN_A_SUBCLASS = (
    "\n\ndef learn(env, episodes, alpha, gamma, epsilon):\n    agent = Agent(",
    "\n\nclass Mine(Agent):\n    def __init__(self, env, lr, discount, eps):\n"
    "        super().__init__(env, discount, lr, eps)\n"
    "\n\ndef learn(env, episodes, alpha, gamma, epsilon):\n    agent = Mine(",
)
WITH_A_MASK = (
    ("s, a, r, s2):\n", "s, a, r, s2, over):\n        keep = int(over)\n"),
    ("self.gamma*np", "self.gamma*keep*np"),
    ("(s, a, r, s2)", "(s, a, r, s2, terminated)"),
)
IN_A_RECORD = (
    (
        "import numpy as np\n",
        "import numpy as np\nfrom collections import namedtuple\n"
        'Step = namedtuple("Step", "s a r s2")\n',
    ),
    ("agent.update(s, a, r, s2)", "t = Step(s2, a, r, s)\n            agent.update(*t)"),
)


def sentences(graded):
    return " ".join(one.about_lines for one in graded.result.cases[0].findings)


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ([IN_A_SUBCLASS], "Line 21 has `discount` and `lr` the wrong way round."),
        (WITH_A_MASK, "In line 15, `over` is the opposite of what is needed."),
        (IN_A_RECORD, "Line 29 has `s2` and `s` the wrong way round."),
    ],
)
def test_a_mistake_is_mended_where_it_was_made_and_not_where_it_shows(grade, changes, sentence):
    graded = grade(edited(LEARNER, *changes))
    assert sentences(graded) == sentence
    assert len(graded.changed) == 2


def test_an_edit_that_may_only_make_up_for_another_line_is_given_no_cause(grade):
    source = edited(
        LEARNER,
        ("    def act", "        self.training = bool(0)\n\n    def act"),
        ("if np.random.rand()", "if self.training and np.random.rand()"),
    )
    graded = grade(source)
    assert sentences(graded).startswith("A fix changes `")
    assert pointed(graded.result) == {"no-exploration": [9, 12]}


def test_a_line_that_is_only_shown_beside_an_edit_earns_no_follow_through(grade):
    """The edit is to a line of the starter, though a line of the student's own is marked too."""
    guard = "if self.training and np.random.rand() < self.epsilon:"
    source = edited(
        LEARNER,
        ("    def act", "        self.training = bool(0)\n\n    def act"),
        ("if np.random.rand() < self.epsilon:", guard),
    )
    assert grade(source, FOLLOW_THROUGH).result.follow_through
    assert not grade(source, FOLLOW_THROUGH, starter=guard).result.follow_through
