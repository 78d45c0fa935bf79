"""Small `kui-rl` submissions, put together from parts."""

import textwrap

_LEARNER = """\
import random
{top}

class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env

    def learn_policy(self):
        env = self.env
{before}
        q = {{state: [0.0] * 4 for state in env.get_states()}}
        state, steps = env.reset(), 0
        while {condition}:
            steps += 1
            row = q[state]
            action = random.randrange(4) if random.random() < 0.3 else row.index(max(row))
            state, reward, done = env.step(action)
            row[action] += 0.05 * (reward + (0 if done else max(q[state])) - row[action])
{each_step}
            if done:
                state = env.reset()
        policy = {{state: row.index(max(row)) for state, row in q.items()}}
{after}
        return policy
"""


def learner(top="", before="", each_step="", after="", condition="steps < 8000"):
    """A correct Q-learner, with code added at the module's top or around its training."""
    return _LEARNER.format(
        top=_indented(top, 0),
        before=_indented(before, 8),
        each_step=_indented(each_step, 12),
        after=_indented(after, 8),
        condition=condition,
    )


def line_of(source, text):
    return next(number for number, line in enumerate(source.splitlines(), 1) if text in line)


def _indented(code, spaces):
    return textwrap.indent(textwrap.dedent(code).strip("\n"), " " * spaces)
