"""What a name usually stands for in textbook code. Trial runs have the last word."""

import functools
import re
from collections.abc import Container, Mapping

_COUNT = r"(n|nb|no|nr|num|number|total|max)_?(of_)?"
_EPSILON = r"(e|eps|epsilon|rar|explor(e|ation)(_rate|_prob\w*)?)"
_ALPHA = r"(alpha|lr|l_?rate|learn(ing)?_?rate|step_?size|eta)"
_FIRST = r"(0|max|init|initial|start|starting|begin)"
_LAST = r"(min|minimum|end|final|floor|last)"
_DECAY = r"(dec|decay|decrement|decrease|anneal)(_\w+)?"
_NEXT = r"(next|new|n|nxt|succ|successor)"
_STATE = r"(s|st|state|x|o|ob|obs|observation)"
_ACTION = r"(a|act|action|u)"
_PAIR = r"(sa|state_action)"
_AFTER = r"_?(next|new|prime|dash|p|2|1|tp1|t1|)"
_BEFORE = r"((old|prev|previous|last|cur|curr|current)_)?"
_GET = r"(get_)?(all_|list_)?"


def _either_order(noun: str, adjective: str) -> str:
    return rf"{noun}_?{adjective}|{adjective}_?{noun}"


SETTINGS = {
    "env": r"(\w+_)?(env|environment)|world|game|problem|task|track|maze|grid_?world",
    "model": r"mdp|model",
    "agent": r"(\w+_)?(agent|learner)",
    "episodes": rf"{_COUNT}(ep|episode|epochs|games|training)|(n|num)_eps|episode_(count|num)"
    r"|(?!\w*(eval|test|log|print|plot|decay))\w*episodes",
    "iterations": rf"({_COUNT})?(iters?|iterations?|itrs?|it|sweeps)|horizon",
    "steps": r"(n|num|total)_?(train(ing)?_)?time_?steps|total_steps|budget",
    "max_steps": rf"{_COUNT}(episode_)?(time_?)?steps?(_per_episode)?|t_max|max_t|step_limit"
    r"|max_(episode_|ep_)?len(gth)?|episode_length|steps_per_episode",
    "alpha": rf"{_ALPHA}|{_either_order(_ALPHA, _FIRST)}",
    "gamma": r"gamma|discount(ing)?(_?factor|_rate)?|df",
    "epsilon": rf"{_EPSILON}|{_either_order(_EPSILON, _FIRST)}",
    "floor": _either_order(f"({_EPSILON}|{_ALPHA})", _LAST),
    "decay": rf"radr|{_DECAY}|({_EPSILON}|{_ALPHA})_?{_DECAY}",
    "lambda": r"_?(lam|lamb|lambd|lambda|lamda|lmbda|lmbd|lbda)(_\w*)?|trace_decay",
    "n": r"n|n_step",
    "tolerance": r"tol|tolerance|theta|(\w+_)?thresh(old)?|min_diff\w*|delta|precision|accuracy",
    "n_states": rf"{_COUNT}(s|states?|obs|observations)|(state|obs)_(space_)?(size|dim|n|count)",
    "n_actions": rf"{_COUNT}(a|actions?|acts)|(action|act)_(space_)?(size|dim|n|count)",
    "rows": rf"({_COUNT})?(rows?|height)",
    "columns": rf"({_COUNT})?(cols?|columns?|width)",
    "first_state": r"(init|initial|start|starting)_(state|obs|observation)",
    "state_space": r"(state|obs|observation)_space",
    "action_space": r"(action|act)_space",
    "states": rf"{_GET}states",
    "actions": rf"{_GET}(legal_|possible_|valid_|available_|allowed_)?actions(_\w+)?"
    r"|action_(fn|list)",
    "table": r"(init(ial)?_)?(q|q_?(table|values?|vals|func\w*|sa|matrix)|action_values?|table)"
    r"(_?[12ab]|_[a-z]{3,})?",
    "values": r"(init(ial)?_?)?(v|u|values?|state_values?|utilit\w+|(v|value)_(func\w*|table|fn))"
    r"|values?_from_\w+|v_\w+|(old|prev|previous|current)_(v|values?)",
    "policy": r"(\w+_)?(policy|pi)(_fn)?",
    "initial_value": r"(init|initial|optimistic)(_q)?(_?val(ue)?)?|q_?(0|init)",
    "planning_steps": rf"({_COUNT})?(dyna|plan|planning)(_steps|_updates|_iter\w*)?",
    "seed": r"(\w+_)?seed|random_state",
    "generator": r"rng|(rand|random)_?gen\w*",
    "settings": r"(\w+_)?(params|parameters|hyperparams|config|cfg|info|args|options|settings)",
    "quiet": r"verbose|debug|render\w*|plot|show\w*|display|log"
    r"|deterministic|greedy|eval\w*|test\w*",
    "exploring": r"explore|exploring|(is_)?train(ing)?",
    "transitions": r"p|t|td|trans|transitions?(_(prob\w*|matrix|model|table))?|dynamics",
    "rewards": r"r|rewards?(_(matrix|table))?",
    "terminals": r"(is_)?(terminals?|absorbing)(_states|_mask)?",
}

STEP = {
    "state": rf"{_BEFORE}{_STATE}(_?t|0)?",
    "action": rf"{_BEFORE}{_ACTION}(_?t|0|_taken)?",
    "reward": r"r|rew|rwd|reward|r_?(t|t1|tp1|next)",
    "next_state": rf"{_NEXT}_?{_STATE}|{_STATE}{_AFTER}",
    "next_action": rf"{_NEXT}_?{_ACTION}|{_ACTION}{_AFTER}",
    "pair": _PAIR,
    "next_pair": rf"{_NEXT}_?{_PAIR}|{_PAIR}{_AFTER}",
    "terminated": r"(is_)?(terminated|terminal|term|absorbing)",
    "truncated": r"truncated|trunc",
    "done": r"(is_|episode_)?(done|d|end|ended|finished|over)",
    "states": r"states|obses|observations",
    "actions": r"actions",
    "rewards": r"rewards",
    "history": r"episode|trajectory|history|transitions|rollout",
    "transition": r"transition|experience|exp|sample",
}

CLOCK = {
    "episodes": r"\w*episodes",
    "episode": r"(i_|current_)?(ep|episode|epoch)(_?(n|num|number|i|idx|index))?",
    "all_steps": r"(max|total|n|num)_\w*(steps?|t)",
    "step": r"t|k|(time_?|global_|current_)?step",
}

ALGORITHMS = {
    "policy-evaluation": r"policy_?eval|eval\w*_policy",
    "policy-improvement": r"improve|(extract|best|derive)_policy|_to_policy"
    r"|policy_from|optimal_action",
    "bellman-backup": r"backup",
    "policy-iteration": r"policy_?iter|(^|_)pi($|_)",
    "value-iteration": r"value_?iter|(^|_)vi($|_)",
    "expected-sarsa": r"(expected|exp|ev|(^|_)e)_?(value_)?sarsa|sarsa_?exp",
    "double-q": r"double",
    "sarsa-lambda": r"sarsa_?lam|lambda_?sarsa",
    "n-step-sarsa": r"n_?step\w*sarsa|sarsa\w*n_?step",
    "n-step-q": r"n_?step",
    "monte-carlo": r"monte|(^|_)mc($|_)",
    "dyna-q": r"dyna(?!m)",
    "q-learning": r"q_?learn|sarsa_?max|(^|_)q_?agent",
    "sarsa": r"sarsa",
    "td-evaluation": r"(^|_)td_?(0|zero|pred|eval|policy_eval)",
}


def role(name: str, vocabulary: Mapping[str, str] = SETTINGS) -> str | None:
    """The first role of the vocabulary that fits the whole name."""
    return _first_fitting(name, tuple(vocabulary.items()))


@functools.cache
def _first_fitting(name: str, vocabulary: tuple[tuple[str, str], ...]) -> str | None:
    plain = snake_case(name).lstrip("_")
    return next((one for one, fits in vocabulary if re.fullmatch(fits, plain)), None)


def algorithm_in(name: str, among: Container[str] = ALGORITHMS) -> str | None:
    plain = snake_case(name)
    fitting = (one for one, sign in ALGORITHMS.items() if re.search(sign, plain))
    return next((one for one in fitting if one in among), None)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
