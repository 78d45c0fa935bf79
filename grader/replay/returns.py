"""The variants and mistakes of learners that look further than one step ahead."""

from collections.abc import Callable, Sequence

import numpy as np

from grader.findings import common
from grader.findings.naming import Mistake
from grader.replay import catalogue
from grader.replay.changes import Change, Known, columns, known, pieces
from reference.formulas import discounted_returns
from reference.learners import Learner, MonteCarlo, SarsaLambda, Step

MEAN = {"values": lambda self: [[v / 2 for v in self.row(s)] for s in range(len(self.q[0]))]}
"""Double Q's answer, as the mean of its two tables."""

VISITS = {
    "visits": {"first": pieces(first_visit=True), "every": pieces(first_visit=False)},
    "order": {"forward": Change(), "backward": pieces(backward=True)},
}
TRACES = {
    "traces": {
        name: pieces(kind=name) for name in ("accumulating", "replacing", "clearing", "dutch")
    }
}


def _returns(of: Callable[[Sequence[float], float], list[float]]) -> Change:
    return pieces(returns=staticmethod(of))


def _last_visits(self: MonteCarlo) -> list[int]:
    return sorted({(step.state, step.action): t for t, step in enumerate(self.episode)}.values())


def _first_visits_to_states(self: MonteCarlo) -> list[int]:
    return sorted({step.state: t for t, step in reversed(list(enumerate(self.episode)))}.values())


def _counted_late(self: MonteCarlo, step: Step) -> Step:
    self.counts[step.state, step.action] += 1
    return step._replace(alpha=1 / (1 + self.counts[step.state, step.action]))


_TD_INSTEAD = Mistake(
    "td-instead-of-monte-carlo",
    "Your target uses the next state's estimated value, as in TD(0), not the actual return.",
    "Monte Carlo waits for the end of the episode, and uses the rewards that really came.",
)


def as_td(learner: type[Learner]) -> Known:
    """The updates may wait for the end of the episode, and then run backwards."""
    backwards = Change(
        learner=learner, rewrite=lambda steps: steps[np.lexsort((-steps.number, steps.episode))]
    )
    return known(_TD_INSTEAD, Change(learner=learner), backwards)


_NO_DISCOUNT = common.NO_DISCOUNT.reworded(
    "returns",
    message="Your return adds up the rewards without discounting them by gamma.",
    hint="Go through the episode backwards, and build each return as G = reward + gamma * G.",
)
OF_RETURNS = (
    *((_NO_DISCOUNT if m is common.NO_DISCOUNT else m, one) for m, one in catalogue.ANY_LEARNER),
    *known(
        Mistake(
            "whole-episode-return",
            "Your code uses the return of the whole episode as the target of every step.",
            "Give each step a return of its own, from only the rewards from that step on.",
        ),
        _returns(lambda rewards, gamma: discounted_returns(rewards, gamma)[:1] * len(rewards)),
    ),
    *known(
        Mistake(
            "return-misses-first-reward",
            "Your return for a step leaves out the reward of that step itself.",
            "Check which reward you pair with which state. The last step's return is its reward.",
        ),
        _returns(lambda rewards, gamma: discounted_returns([*rewards[1:], 0.0], gamma)),
    ),
    *known(
        Mistake(
            "discount-from-episode-start",
            "Your code discounts rewards from the start of the episode, not from the step.",
            "The first reward after a step counts in full, however late in the episode it comes.",
        ),
        _returns(
            lambda rewards, gamma: [
                gamma**t * value for t, value in enumerate(discounted_returns(rewards, gamma))
            ]
        ),
    ),
    *known(
        Mistake(
            "return-sums-earlier-rewards",
            "Your return for a step adds up the rewards before it, not those after it.",
            "To build returns with G = reward + gamma * G, go through the episode backwards.",
        ),
        _returns(lambda rewards, gamma: discounted_returns(rewards[::-1], gamma)[::-1]),
    ),
    *known(
        Mistake(
            "discount-in-wrong-place",
            "Your return discounts the reward of the step itself, which should count in full.",
            "The return is G = reward + gamma * G, where the second G is that of the next step.",
        ),
        _returns(
            lambda rewards, gamma: [gamma * one for one in discounted_returns(rewards, gamma)]
        ),
        _returns(lambda rewards, gamma: [gamma * one for one in discounted_returns(rewards, 1.0)]),
    ),
    *known(
        Mistake(
            "first-visit-only",
            "Your code makes an update only for the first visit to a state in each episode.",
            "This task asks for an update at every visit.",
        ),
        pieces(first_visit=True),
    ),
    *known(
        Mistake(
            "every-visit",
            "Your code makes an update for every visit to a state in an episode.",
            "This task asks for an update only at the first visit in each episode.",
        ),
        pieces(first_visit=False),
    ),
    *known(
        Mistake(
            "last-visit-only",
            "Your code makes an update for the last visit in each episode, not for the first.",
            "Going backwards, the visit that you meet first is the last one. Check earlier steps.",
        ),
        pieces(visits=_last_visits),
    ),
)
OF_MEANS = (
    *known(
        Mistake(
            "first-visit-ignores-action",
            "Your test for a first visit looks at the state, but not at the action.",
            "Each pair of a state and an action has a first visit of its own.",
        ),
        pieces(visits=_first_visits_to_states),
    ),
    *known(
        Mistake(
            "wrong-visit-count",
            "Your mean of the returns divides by a count that is too large by one.",
            "After the first return, the value should equal that return.",
        ),
        pieces(with_step_size=_counted_late),
    ),
)

OF_N_STEPS = (
    *known(
        common.NO_BOOTSTRAP.reworded(
            "n-steps",
            message="Your target is only the n rewards, with no value for the state after them.",
            hint="Add gamma ** n times that state's value, unless the episode has terminated.",
        ),
        pieces(n_step_terms=lambda self, r, g: (discounted_returns(r, g)[0], 0.0)),
    ),
    *known(
        Mistake(
            "wrong-n",
            "Your target adds up another number of rewards than `n`.",
            "The target has n rewards, and then the value of the state that is n steps ahead.",
        ),
        pieces(n=property(lambda self: self.parameters["n"] + 1)),
        pieces(n=property(lambda self: max(2, self.parameters["n"] - 1))),
        *(pieces(n=n) for n in (2, 3, 4, 5)),
    ),
    *known(
        Mistake(
            "last-steps-not-updated",
            "Your code makes no update for the last n - 1 steps of an episode.",
            "When the episode ends, update those steps too, with the rewards that remain.",
        ),
        pieces(is_over=lambda self, step: False),
    ),
    *known(
        Mistake(
            "wrong-power-of-gamma",
            "Your target raises gamma to a wrong power.",
            "The k-th reward has gamma ** (k - 1), and the value after n rewards has gamma ** n.",
        ),
        pieces(n_step_terms=lambda self, r, g: (discounted_returns(r, g)[0], g)),
        pieces(n_step_terms=lambda self, r, g: (discounted_returns(r, g)[0], 1.0)),
        pieces(n_step_terms=lambda self, r, g: (discounted_returns(r, g)[0], g ** (len(r) - 1))),
        pieces(n_step_terms=lambda self, r, g: (g * discounted_returns(r, g)[0], g ** len(r))),
        pieces(n_step_terms=lambda self, r, g: (sum(r), g ** len(r))),
    ),
)


def _decay(factor: Callable[[float, float], float]) -> Change:
    def decay(self: SarsaLambda, step: Step) -> float:
        return 0.0 if step.last else factor(step.gamma, self.parameters["lam"])

    return pieces(decay=decay)


def _only_in_the_target(gamma: float) -> Change:
    """The traces still shrink by the right gamma."""

    def decay(self: SarsaLambda, step: Step) -> float:
        return SarsaLambda.decay(self, step._replace(gamma=self.parameters["gamma"]))

    return Change({"gamma": gamma}, {"decay": decay})


OF_TRACES = (
    *known(common.NO_DISCOUNT, _only_in_the_target(1.0)),
    *known(common.NO_BOOTSTRAP, _only_in_the_target(0.0)),
    *known(common.WRONG_GAMMA, *map(_only_in_the_target, common.USUAL_GAMMAS)),
    *known(
        Mistake(
            "traces-not-reset",
            "Your eligibility traces carry over from one episode into the next.",
            "Set all the traces to 0 at the start of each episode.",
        ),
        columns(last=False),
    ),
    *known(
        Mistake(
            "wrong-trace-decay",
            "Your eligibility traces do not shrink by gamma * lambda at each step.",
            "After each update, multiply every trace by both gamma and lambda.",
        ),
        _decay(lambda gamma, lam: lam),
        _decay(lambda gamma, lam: gamma),
        _decay(lambda gamma, lam: 1.0),
    ),
)
