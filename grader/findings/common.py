"""The mistakes that several kinds of learner can make, each worded once.

A package adds how to recognise them. Where its task needs other words, it replaces only those.
"""

from grader.findings.naming import Mistake

USUAL_GAMMAS = (0.5, 0.8, 0.9, 0.95, 0.99)
"""Those that people write into their code."""
GOOD = 0.9
"""The quality below which a finding says why. Findings are stored, so no scoring can move it."""

# The target.
NO_DISCOUNT = Mistake(
    "no-discount",
    "What follows a step is not discounted.",
    "Where does your code use `gamma`?",
)
NO_BOOTSTRAP = Mistake(
    "no-bootstrap",
    "The target is the step's own reward, with nothing for what follows.",
    "Only a step that terminates the episode has no future.",
)
REWARD_DROPPED = Mistake(
    "reward-dropped",
    "The reward of a step does not reach the update.",
    "Follow the reward from `env.step` to your target.",
)
TRUNCATION_AS_TERMINAL = Mistake(
    "truncation-as-terminal",
    "It treats a truncated step as if the next state were worth nothing.",
    "Both flags end the episode, but only one says that the world would not have gone on.",
)
MAX_OVER_CURRENT_STATE = Mistake(
    "max-over-current-state",
    "The target takes the best value of the state that was left, not of the next one.",
    "The target looks ahead. Which state's value should it read?",
)
MIN_INSTEAD_OF_MAX = Mistake(
    "min-instead-of-max",
    "It values the next state by its worst action.",
    "These are rewards, not costs. What would a good agent do in the next state?",
)
MEAN_INSTEAD_OF_MAX = Mistake(
    "mean-instead-of-max",
    "It values the next state by the mean of its actions.",
    "That values a random walk. What would a good agent do in the next state?",
)
ARGMAX_INSTEAD_OF_MAX = Mistake(
    "argmax-instead-of-max",
    "The target takes the number of the best action, not its value.",
    "Print what you multiply by gamma.",
)
MAX_CLIPPED_AT_ZERO = Mistake(
    "max-clipped-at-zero",
    "The next state's best value is never taken to be below zero.",
    "What does your search for the maximum give when all the values are negative?",
)
SAME_ACTION_IN_TARGET = Mistake(
    "same-action-in-target",
    "The target takes the next state's value for the action that was just taken.",
    "The action that led to a state says nothing of what follows there.",
)
SARSA_INSTEAD_OF_Q = Mistake(
    "sarsa-instead-of-q",
    "The target uses the action that is taken next: that is SARSA, not Q-learning.",
    "Q-learning's target does not depend on what the agent does next.",
)

# The update.
WRONG_GAMMA = Mistake(
    "wrong-gamma",
    "It discounts by a number of its own, not by the `gamma` that it is given.",
    "Look for a constant that hides the argument, and apply it only once.",
)
WRONG_ALPHA = Mistake(
    "wrong-alpha",
    "It learns at a rate of its own, not at the `alpha` that it is given.",
    "Look for a constant that hides the argument.",
)
ALPHA_GAMMA_SWAPPED = Mistake(
    "alpha-gamma-swapped",
    "It uses `gamma` as the learning rate and `alpha` as the discount.",
    "Compare the order of your parameters with the task's, in every call.",
)
SIGN_ERROR = Mistake(
    "sign-error",
    "One term of the update has the wrong sign.",
    "An update should move the estimate towards its target. Try yours on small numbers.",
)
OLD_VALUE_NOT_SUBTRACTED = Mistake(
    "old-value-not-subtracted",
    "It adds a share of the whole target, not of the target's difference from the old value.",
    "What should happen to an estimate that already equals its target?",
)
MISPLACED_BRACKET = Mistake(
    "misplaced-bracket",
    "`alpha` or `gamma` multiplies the wrong terms of the update.",
    "Check what each pair of brackets encloses.",
)
TERMINAL_UPDATE_SKIPPED = Mistake(
    "terminal-update-skipped",
    "It does not learn from the step that ends an episode.",
    "That step often carries the largest reward. Does your loop end before or after its update?",
)
STATE_NOT_ADVANCED = Mistake(
    "state-not-advanced",
    "It learns from every step as if it were taken where the episode began.",
    "After a step, which state is the agent in? Does your variable say so?",
)
RESET_STATE_IGNORED = Mistake(
    "reset-state-ignored",
    "It takes an episode's first step to start where the previous episode ended.",
    "`reset` returns the state that you are now in.",
)

# What is returned.
NEVER_UPDATED = Mistake(
    "never-updated",
    "What it returns is never updated.",
    "Is the new value stored, and in the same table or array that you return?",
)
NONZERO_START = Mistake(
    "nonzero-start",
    "Its table is not all zeros before the first step.",
    "The task fixes the starting values, so that your updates can be checked exactly.",
)
VALUES_NOT_FINITE = Mistake(
    "values-not-finite",
    "Its table holds NaN or infinity.",
    "Check the starting values, any division, and whether an update can overshoot its target.",
)

# Exploring.
NO_EXPLORATION = Mistake(
    "no-exploration",
    "It always takes an action that looks best, and never explores.",
    "Where does your code choose an action at random, and can that branch be reached?",
)
EPSILON_INVERTED = Mistake(
    "epsilon-inverted",
    "It acts greedily with probability `epsilon`, and at random the rest of the time.",
    "With a small epsilon, which of your two branches should be the rare one?",
)
WRONG_EPSILON = Mistake(
    "wrong-epsilon",
    "It explores more or less often than the `epsilon` that it is given asks for.",
    "Look for a constant that hides the argument. A random move may be the greedy one too.",
)
BIASED_EXPLORATION = Mistake(
    "biased-exploration",
    "Its random moves are not spread evenly over all the actions.",
    "Can your draw give every action, the first, the last and the greedy one included?",
)


def used(value: float, given: float) -> str:
    """The detail of a finding about an argument that was passed over."""
    return f"It used {value:g}, and was given {given:g}."
