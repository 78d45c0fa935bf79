"""The two learners of weights for linear features, and the mistakes of a gradient step."""

from collections.abc import Callable

import numpy as np

from grader.findings.naming import Mistake
from grader.replay import catalogue, returns
from grader.replay.changes import Algorithm, Known, columns, known, pieces
from reference.formulas import sgd_step
from reference.learners import Learner, Step
from reference.linear import ApproximateQ, GradientMonteCarlo
from reference.model import Floats


def _descent(mistake: Mistake, descend: Callable[[Floats, Floats, float, float], Floats]) -> Known:
    """`descend` takes the weights, the features, the target and alpha."""

    def learn(self: Learner, step: Step, reward: float, next_value: float, gamma: float) -> None:
        features = self.parameters["features"][step.state, step.action]
        self.q = descend(self.q, features, reward + gamma * next_value, step.alpha)

    return known(mistake, pieces(learn=learn, new_value=Learner.__dict__["new_value"]))


def _one_weight_at_a_time(weights: Floats, features: Floats, target: float, alpha: float) -> Floats:
    weights = weights.copy()
    for index in np.flatnonzero(features):
        weights[index] = sgd_step(weights, features, target, alpha)[index]
    return weights


_OF_THE_GRADIENT = (
    *_descent(
        Mistake(
            "feature-factor-missing",
            "Your update moves every weight by the same amount, whatever its feature is.",
            "Multiply each weight's change by that weight's feature.",
        ),
        lambda w, x, target, alpha: w + alpha * (target - w @ x),
    ),
    *_descent(
        Mistake(
            "error-recomputed-per-weight",
            "Your code computes the error again for each weight, after others have moved.",
            "Compute the error once for the step, before you change any weight.",
        ),
        _one_weight_at_a_time,
    ),
    *_descent(
        Mistake(
            "weights-blended-like-a-table",
            "Your update multiplies the weights by 1 - alpha, as if they were entries of a table.",
            "Add alpha * (target - estimate) * features to the weights, and do not shrink them.",
        ),
        lambda w, x, target, alpha: (1 - alpha) * w + alpha * target * x,
    ),
    *_descent(
        Mistake(
            "weight-as-gradient",
            "Your update multiplies each change by the weight, not by the weight's feature.",
            "The gradient of the estimate with respect to a weight is that weight's feature.",
        ),
        lambda w, x, target, alpha: w + alpha * (target - w @ x) * w,
    ),
    *_descent(
        Mistake(
            "integer-weights",
            "Your weights are whole numbers, so small changes to them are lost.",
            "Make the weights from floats, such as 0.0, and check the `dtype` of an array.",
        ),
        lambda w, x, target, alpha: np.trunc(sgd_step(w, x, target, alpha)),
    ),
    *_descent(
        catalogue.OLD_VALUE_DROPPED, lambda w, x, target, alpha: alpha * (target - w @ x) * x
    ),
    *known(
        Mistake(
            "gradient-doubled",
            "Each of your updates is twice as large as it should be.",
            "The loss is half the squared error, so its gradient has no factor of 2.",
        ),
        columns(alpha=lambda steps: 2 * steps.alpha),
    ),
    *known(
        Mistake(
            "weights-reset-each-episode",
            "Your weights start from zero again in every episode.",
            "Create the weights once, before the loop over episodes.",
        ),
        catalogue.ONLY_THE_LAST_EPISODE,
    ),
)

APPROXIMATE_Q = Algorithm(
    ApproximateQ,
    (
        *catalogue.ANY_LEARNER,
        *catalogue.OF_BOOTSTRAPPING,
        *catalogue.OF_THE_MAXIMUM,
        *_OF_THE_GRADIENT,
    ),
    monotone=False,
)
GRADIENT_MONTE_CARLO = Algorithm(
    GradientMonteCarlo,
    (
        *returns.OF_RETURNS,
        *returns.as_td(ApproximateQ),
        *_OF_THE_GRADIENT,
    ),
    variants={"order": returns.VISITS["order"]},
    by_state=True,
    monotone=False,
)
