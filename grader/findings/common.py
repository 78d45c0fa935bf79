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
    "Your update does not multiply the next state's value by gamma.",
    "Multiply the next state's value by `gamma` before you add the reward.",
)
NO_BOOTSTRAP = Mistake(
    "no-bootstrap",
    "Your target is only the step's reward, with nothing added for what comes after the step.",
    "Add gamma times what follows. Leave that out only when `terminated` is true.",
)
REWARD_DROPPED = Mistake(
    "reward-dropped",
    "The reward of a step does not reach your update.",
    "Follow the reward from `env.step` to the line that computes your target.",
)
TRUNCATION_AS_TERMINAL = Mistake(
    "truncation-as-terminal",
    "When an episode is cut off (`truncated`), your update uses 0 for the next state's value.",
    "Use 0 for the next state's value only when `terminated` is true, not when `truncated` is.",
)
MAX_OVER_CURRENT_STATE = Mistake(
    "max-over-current-state",
    "Your target takes the best value of the current state, not of the next state.",
    "Take the maximum over the actions of the state that `env.step` returned.",
)
MIN_INSTEAD_OF_MAX = Mistake(
    "min-instead-of-max",
    "Your target uses the lowest action value of the next state, not the highest.",
    "Use `max`. The values are rewards, not costs, so the best action has the highest value.",
)
MEAN_INSTEAD_OF_MAX = Mistake(
    "mean-instead-of-max",
    "Your target uses the mean of the next state's action values, not the highest of them.",
    "Use `max`. Q-learning assumes that the agent will take the best action in the next state.",
)
ARGMAX_INSTEAD_OF_MAX = Mistake(
    "argmax-instead-of-max",
    "Your target uses the number of the best action (argmax), not its value (max).",
    "Print what you multiply by gamma. It should be a Q-value, not an action.",
)
MAX_CLIPPED_AT_ZERO = Mistake(
    "max-clipped-at-zero",
    "Your maximum over the next state's values is never below 0, even when they are all negative.",
    "Do not start your search for the maximum at 0. Start at the first value, or use `max`.",
)
SAME_ACTION_IN_TARGET = Mistake(
    "same-action-in-target",
    "Your target looks up the next state's value for the action that was just taken.",
    "Do not use this step's action there. Q-learning takes the highest of the next state's "
    "values, and SARSA takes the value of the next action.",
)
SARSA_INSTEAD_OF_Q = Mistake(
    "sarsa-instead-of-q",
    "Your target uses the value of the action that is taken next. That is SARSA, not Q-learning.",
    "Use the highest of the next state's values, whatever the agent does next.",
)

# The update.
WRONG_GAMMA = Mistake(
    "wrong-gamma",
    "Your code discounts by another number than the `gamma` that it is given.",
    "Look for a fixed number or another variable where `gamma` should be, and apply gamma once.",
    "Your code used gamma = {used:g} where it should have used {given:g}.",
)
WRONG_ALPHA = Mistake(
    "wrong-alpha",
    "Your update uses another learning rate (alpha) than the one that it should.",
    "Look for a fixed number or another variable where `alpha` should be.",
    "Your code used alpha = {used:g} where it should have used {given:g}.",
)
ALPHA_GAMMA_SWAPPED = Mistake(
    "alpha-gamma-swapped",
    "Your code uses `gamma` as the learning rate and `alpha` as the discount.",
    "Compare the order of your parameters with the task's, in each definition and each call.",
)
SIGN_ERROR = Mistake(
    "sign-error",
    "One term of your update has the wrong sign.",
    "The update must move the old value towards the target: add alpha * (target - old value).",
)
OLD_VALUE_NOT_SUBTRACTED = Mistake(
    "old-value-not-subtracted",
    "Your update adds alpha times the target, without subtracting the old value from the target.",
    "Add alpha * (target - old value), so that a value that equals its target does not change.",
)
MISPLACED_BRACKET = Mistake(
    "misplaced-bracket",
    "In your update, `alpha` or `gamma` multiplies the wrong terms. Check the brackets too.",
    "Alpha multiplies all of (target - old value). Gamma multiplies only the next state's value.",
)
TERMINAL_UPDATE_SKIPPED = Mistake(
    "terminal-update-skipped",
    "Your code makes no update for the step that ends an episode.",
    "That step often has the largest reward. Leave the loop after the update, not before it.",
)
STATE_NOT_ADVANCED = Mistake(
    "state-not-advanced",
    "Your code updates the episode's first state at every step, wherever the agent is.",
    "At the end of each step, set your state variable to the next state.",
)
RESET_STATE_IGNORED = Mistake(
    "reset-state-ignored",
    "Your code begins each episode in the state where the previous episode ended.",
    "`env.reset()` returns the start state. Store it in your state variable.",
)

# What is returned.
NEVER_UPDATED = Mistake(
    "never-updated",
    "The values that your code returns are never updated.",
    "Check that you store the new value, and in the same table or array that you return.",
)
NONZERO_START = Mistake(
    "nonzero-start",
    "Your values are not what the task asks for before any training has been done.",
    "Unless the task names another starting value, start all of them at 0.",
)
VALUES_NOT_FINITE = Mistake(
    "values-not-finite",
    "Your table holds NaN or infinity.",
    "Check the starting values, any division, and whether your updates can grow without limit.",
)

# Exploring.
NO_EXPLORATION = Mistake(
    "no-exploration",
    "Your agent always takes the action with the highest value, and never explores.",
    "Find where your code takes a random action, and check that this branch can be reached.",
)
EPSILON_INVERTED = Mistake(
    "epsilon-inverted",
    "Your agent takes the best action with probability epsilon, and a random one otherwise.",
    "It should be the other way round: the random action has probability epsilon.",
)
WRONG_EPSILON = Mistake(
    "wrong-epsilon",
    "Your agent takes random actions more often, or less often, than `epsilon` says.",
    "Look for a fixed number or another variable where `epsilon` should be.",
    "Your agent acted as if epsilon were about {used:.2f}.",
)
BIASED_EXPLORATION = Mistake(
    "biased-exploration",
    "Your random actions are not spread evenly over all the actions.",
    "Check that your random choice can give every action: the first, the last and the best one.",
)
