"""What a student is told about a line: in their own names, and without the code that fixes it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.core.records import Line

_ROLES = {
    "state": "the state in which the action was taken",
    "next_state": "the next state",
    "current_state": "the state that the agent is in",
    "first_state": "the episode's first state",
    "action": "the action that was taken",
    "next_action": "the next action",
    "reward": "the reward",
    "terminated": "the flag `terminated`",
    "truncated": "the flag `truncated`",
    "done": "a flag that is true however the episode ends",
    "episode": "the number of the episode",
    "episode_from_one": "the number of the episode",
    "n_states": "the number of states",
    "n_actions": "the number of actions",
}
_PIECES = {
    "update": "the entry's new value",
    "change": "alpha times the TD error",
    "error": "the TD error, which is the target minus the old value",
    "target": "the target, which is the reward plus the discounted value of the next state",
    "discounted": "gamma times the value of the next state",
    "future": "the value of the next state, as this algorithm defines it",
    "old": "the old value of the entry that is updated",
}
_RESULTS = {
    "argmax": "the position of the largest value",
    "argmin": "the position of the smallest value",
    **dict.fromkeys(["max", "amax", "maximum"], "the largest value"),
    **dict.fromkeys(["min", "amin", "minimum"], "the smallest value"),
    **dict.fromkeys(["mean", "average"], "the mean"),
    "sum": "the sum",
    "any": "whether at least one entry is true",
    "all": "whether every entry is true",
    **dict.fromkeys(["ones", "ones_like"], "an array of ones"),
    **dict.fromkeys(["zeros", "zeros_like"], "an array of zeros"),
    "randint": "a whole number up to and including its upper bound",
    "randrange": "a whole number below that bound",
    "empty": "an array of arbitrary numbers",
    **dict.fromkeys(["randn", "normal"], "a number from a normal distribution"),
    **dict.fromkeys(["rand", "uniform"], "a uniform number between 0 and 1"),
}

SENTENCES = {
    # Where the cause is not certain
    "moved": "A fix moves {line}. Check when it runs, and the other marked lines.",
    "somewhere": "A fix changes `{old}` in {line}. Check it, and the other marked lines that it "
    "works with.",
    "here": "A fix changes `{old}` in {line}.",
    # Names
    "name": "{Line} uses `{old}`{holds}. It should use {wanted}.",
    "discount": "{Line} multiplies the next value by `{old}`{number}. It should use {wanted}.",
    "unknown-name": "{Line} uses `{old}`, which does not exist there. Check its spelling.",
    "not-imported": "{Line} uses `{old}`, which your file does not import.",
    "not-as-given": "{Line} uses `{old}`, which does not have the value that the task gives for "
    "{wanted}.",
    "reworked": "{Line} uses `{old}`. It should use `{new}` as it is.",
    "wrong-target": "{Line} assigns to `{old}`, which is not the variable that your code reads.",
    "wrong-key": "{Line} reads the setting {old}, which is not the one that it needs.",
    "wrong-call": "{Line} calls `{old}`, which is the wrong function for this step.",
    "kept-in-a-local": "{Line} puts the new value only in the local variable `{new}`, so `{old}` "
    "never changes.",
    "other-table": "{Line} updates `{new}`, but subtracts the old value of `{old}`.",
    "of-the-old-state": "{Line} uses `{old}`, which was worked out for the state in which the "
    "action was taken. It needs the same for the next state.",
    "key-without-action": "{Line} uses only `{old}` as the key, so all actions of a state share "
    "one entry.",
    "other-key": "{Line} looks up the key `{old}`, but stores the result under another key.",
    "number-of-a-step": "{Line} looks up `{old}`, which is the number of a step. It needs the "
    "state or the action of that step.",
    # Calculations
    "not-the-mean": "In {line}, `{old}` is not the mean over all of the visits so far.",
    "under-condition": "In {line}, the `if` and `else` cover the whole sum, so one of the two "
    "cases leaves out the reward.",
    "overwrites": "{Line} overwrites `{old}`. It should add to the value that is there.",
    "accumulates": "{Line} adds to `{old}`, but its right-hand side is already the new value.",
    "assignment": "{Line} changes `{old}` with `{symbol}`, which is the wrong operator.",
    "keeps-last": "{Line} keeps only the latest value in `{old}`. It should keep the largest.",
    "operator": "In {line}, the `{symbol}` in `{old}` is the wrong operator.",
    "comparison": "In {line}, `{old}` is true at the wrong times. Check the `{symbol}`.",
    "extra": "In {line}, `{old}` does not belong in the expression.",
    "order": "In {line}, the two sides of `{old}` are the wrong way round.",
    "brackets": "In {line}, the brackets of `{old}` group the wrong terms.",
    "misplaced-factor": "In {line}, `{old}` multiplies the wrong term.",
    "negated": "In {line}, `{old}` is the opposite of what is needed.",
    "sign": "In {line}, `{old}` has the wrong sign.",
    "extra-condition": "In {line}, remove the condition `{old}`.",
    "faulty-branch": "{Line} is in a branch that goes wrong. The other branch would do alone.",
    "missing-flag": "{Line} looks only at `{old}`. It should also look at {wanted}.",
    "off-by-one": "In {line}, `{old}` is off by one.",
    "axis": "In {line}, `{old}` works along the wrong axis of the array.",
    "start-of-a-sum": "{Line} starts a sum at `{old}`. It should start at 0.",
    "number": "In {line}, `{old}` is the wrong number.",
    "complement": "In {line}, `{old}` is used where its complement is needed.",
    "factor": "{Line} does not multiply `{old}` by {wanted}.",
    "equal-weights": "In {line}, `{old}` gives everything the same weight. The weight should be "
    "`{new}`.",
    "rest": "{Line} does not multiply `{old}` by 1 minus {wanted}.",
    "too-high-a-start": "{Line} starts the search for the largest value at `{old}`, but every "
    "value can be lower than that.",
    "zero-is-false": "{Line} tests `{old}`, which is also false when it is 0.",
    "array-as-condition": "{Line} tests `{old}`, which is a whole array and not one truth value.",
    "not-uniform": "In {line}, `{old}` is not a uniform number between 0 and 1.",
    "offset": "In {line}, `{old}` counts from the wrong step.",
    "other-step": "In {line}, `{old}` is the number of the wrong step.",
    "ended-later": "{Line} tests `{old}` for every step of the episode. It matters only for a "
    "return that reaches the episode's end.",
    "filled-backwards": "{Line} fills `{old}` from the episode's end, and never turns it round.",
    "first-reward": "{Line} starts the rewards as `{old}`, so their places are off by one.",
    "later-visits": "{Line} looks in `{old}`, which holds the later visits, because the loop runs "
    "backwards. It should look at the earlier ones.",
    "one-table": "In {line}, `{old}` uses one table both to find the best action and to value it.",
    "acts-on-one": "{Line} chooses by `{old}` alone. It should choose by both tables together.",
    "not-looking-ahead": "{Line} ranks the actions by `{old}`. It should rank them by their "
    "values, as your sweeps do.",
    "counts-from-zero": "{Line} counts from 0, where your code needs it to count from 1.",
    "divisor": "{Line} does not divide `{old}` by {wanted}.",
    "past-the-end": "{Line} counts `{old}` even after the episode has terminated.",
    "power": "In {line}, `{old}` is not discounted once for each step that lies before it.",
    "old-value": "{Line} does not subtract the old value, `{entry}`, from `{old}`.",
    "term": "{Line} does not add {wanted} to `{old}`.",
    "greedy-share": "In {line}, `{old}` leaves out that a random action can be the greedy one.",
    "absolute": "In {line}, `{old}` can be negative, but only its size should count.",
    # Calls and indices
    "function": "{Line} calls `{old}`{gives}. It needs {needed}.",
    "extra-call": "In {line}, the call of `{old}` changes a value that should be used as it is.",
    "wrong-entry": "{Line} uses `{old}`, which is the entry of another state and action.",
    "whole-table": "{Line} looks at all of `{old}`. It should look at one state's row.",
    "whole-row": "{Line} uses the whole row `{old}` where one number is needed.",
    "single-entry": "{Line} looks only at `{old}`. It should look at every action of that state.",
    "indexing": "In {line}, `{old}` is indexed like a numpy array, but it is not one.",
    "only-a-part": "{Line} looks only at `{old}`. It should look at all of the items.",
    "wrong-item": "In {line}, `{old}` is not the item that is needed there.",
    "wrong-part": "In {line}, `{old}` is the wrong part of the list.",
    "whole-list": "{Line} looks at all of `{old}`, but only the steps on one side count.",
    "wrong-end": "In {line}, `{old}` takes the newest item. It should take the oldest.",
    "not-a-table": "{Line} indexes `{old}` like a table, but it is a function.",
    "not-a-function": "{Line} calls `{old}` like a function, but it is a table.",
    "too-few-items": "In {line}, `{old}` may ask for more different items than there are so far.",
    "never-stored": "In {line}, `{old}` can give a key that `{new}` does not have yet.",
    "other-length": "In {line}, `{old}` is not always as long as `{other}`.",
    "not-called": "{Line} names the function `{old}` without calling it.",
    "not-a-list": "In {line}, `{old}` must be a list.",
    "keys-for-values": "{Line} looks at the keys of `{old}`. It should look at its values.",
    "may-be-empty": "At {line}, there may be no actions to choose from. Such a state is worth 0.",
    "element-type": "In {line}, `{old}` makes an array of the wrong type of number.",
    "default": "In {line}, an entry that has not been seen yet counts as `{old}`. It should count "
    "as 0, and be updated like any other.",
    "no-default": "In {line}, `{old}` has no value for a key that has not been seen yet.",
    "unpacking": "{Line} does not unpack as many values as there are.",
    "returns-more": "{Line} returns `{old}`, which is more than the task asks for.",
    "missing-argument": "{Line} calls `{old}` without passing `{parameter}`.",
    "swapped": "{Line} has `{old}` and `{other}` the wrong way round.",
    "other-order": "{Line} unpacks `{old}` and `{other}` in the opposite order to that in which "
    "they were stored.",
    "shape": "In {line}, `{old}` does not give the table a row for each state and a column for "
    "each action.",
    "start-values": "In {line}, `{old}` does not start the table at zero.",
    "shared-rows": "In {line}, `{old}` repeats one row, so that all states share it.",
    "no-copy": "{Line} gives `{old}` a second name. It does not make a copy.",
    "sorted-upwards": "{Line} sorts with the smallest value first. It needs the largest first.",
    "direction": "{Line} goes through `{old}` in the wrong direction.",
    "reset-result": "{Line} does not unpack what `{old}` returns in the way that the task says.",
    "step-result": "{Line} does not unpack as many values as the environment's `step` returns.",
    # Python and numpy
    "tilde": "In {line}, `{old}` is -1 or -2, because `~` is not `not` for True and False.",
    "gives-none": "In {line}, `{old}` changes the list in place and gives None.",
    "positions": "In {line}, `{old}` does not give a flat array of positions.",
    "one-item-list": "In {line}, `{old}` gives a list of one item, and not the item.",
    "two-numbers": "In {line}, `{old}` takes its second argument for an axis, and not a number.",
    "best-key": "In {line}, `{old}` does not give the dict's key that has the largest value.",
    "choice-of-tuples": "In {line}, `{old}` cannot choose among tuples.",
    "lists-joined": "In {line}, `{old}` joins two lists. It does not add their entries.",
    "entries-not-compared": "In {line}, `{old}` does not compare the arrays entry by entry.",
    "shared-default": "In {line}, the default value of `{old}` is made only once, so it keeps what "
    "earlier calls put into it.",
    "not-declared": "{Line} makes `{old}` a new variable of its function, so the one outside does "
    "not change.",
    "shallow-copy": "In {line}, `{old}` copies only the outer container, so the rows are shared.",
    "none-for-empty": "In {line}, `{old}` does not notice an empty list, which is not None.",
    "changes-a-copy": "{Line} changes only the loop's variable `{old}`, and not the table.",
    "changes-the-table": "{Line} changes `{old}` in place, and so also the table that holds it.",
    # Statements
    "once-only": "{Line} runs its body once. It should repeat it for as long as `{old}` holds.",
    "keeps-worse": "{Line} finds a better action, but keeps the worse ones in `{old}`.",
    "repeated": "{Line} repeats what an earlier line has already done.",
    "step-limit": "{Line} gives an episode a limit of its own, `{old}`. Only the environment "
    "should end an episode.",
    "second-update": "{Line} makes one update too many. Each step should make only one.",
    "stops-early": "{Line} ends training before all of the episodes have been run.",
    "changes-reward": "{Line} changes the reward. Use it as the environment gives it.",
    "reseeded": "{Line} seeds the random numbers each time that it runs, so they repeat.",
    "last-decides": "{Line} sets `{old}` anew in each round of the loop, so only the last round "
    "counts.",
    "policy-not-improved": "After {line}, `{old}` is not worked out again from the new values.",
    "changes-rate": "{Line} changes {role}, which should stay as the task gives it.",
    "off-schedule": "{Line} changes {role} in a way that the task does not ask for.",
    "unneeded": "{Line} does harm as it stands. Without that statement, this mistake goes away.",
    "too-early": "{Line} runs too early. Other lines still need to run before it.",
    "leaves-early": "{Line} leaves the loop before the lines below it have run for this step.",
    "too-late": "{Line} runs too late. It needs to run before some of the lines above it.",
    "outside-loop": "{Line} is outside a loop that it belongs in, so it runs too seldom.",
    "inside-loop": "{Line} is inside a loop that it does not belong in. Check its indent.",
    "inside-condition": "{Line} runs only under a condition, but should always run.",
    "misplaced": "{Line} always runs, but should run only under the condition above it.",
    "backwards": "The assignment in {line} copies in the wrong direction.",
    "wrong-exit": "{Line} uses `{old}`, which is the wrong way to leave this round of the loop.",
    "compares": "{Line} compares with `==`, where it should assign.",
    "result-lost": "{Line} works out `{old}`, but does not keep the result.",
    "not-stored": "After {line}, `{old}` is not stored in your table.",
    "not-noted": "Near {line}, nothing is ever added to `{old}`.",
    "not-counted": "After {line}, `{old}` is not counted up, so the loop never moves on.",
    "not-decayed": "After {line}, the traces in `{old}` do not decay.",
    "no-last-update": "At {line}, the episode ends without an update for its last step.",
    "first-outcome": "{Line} takes only the first outcome of an action. All of them count.",
    "one-sweep": "At {line}, the values get one sweep. They need sweeps until they settle.",
    "missing-else": "{Line} runs even when the `if` above it has run, and overwrites its result.",
    "not-flushed": "{Line} updates only while `{old}` is full, so the last steps of an episode "
    "are not updated when it ends.",
    "stops-with-the-episode": "{Line} leaves the loop before the last steps of the episode have "
    "been updated.",
    "compounds": "{Line} works out the new `{old}` from its latest value. The schedule starts from "
    "its first value each time.",
    "rebinds": "{Line} makes `{old}` a new array of its function, so the caller's array does not "
    "change.",
    "always-the-same": "In {line}, `{old}` is not a random one of the remembered steps.",
    "stale-copy": "In {line}, `{old}` makes a copy, which later updates of the table do not reach.",
    "wrong-table": "{Line} uses the table `{old}`. It should use `{new}`.",
    "shadows": "{Line} overwrites `{old}`, which your code still needs after this loop.",
    "unused-function": "{Line} uses `{old}`. It should ask `{new}`, which your code never calls.",
    "one-entry": "{Line} changes only `{old}`. With traces, it should change every entry.",
    "best-not-kept": "After {line}, `{old}` is not raised to the largest value so far.",
    "off-policy": "{Line} takes `{old}`. It should take the value of the next action.",
    "no-reset": "At {line}, `{old}` does not come from resetting the environment.",
    "no-return": "`{old}` ends at {line} without returning its result.",
    "not-cleared": "At {line}, `{old}` still holds what the episode before left in it.",
    "truncation-ignored": "{Line} throws away the flag `truncated`, so an episode that is cut off "
    "goes on.",
    "policy-ignored": "{Line} takes the best action's value. It should take that of the action in "
    "`{new}`.",
    "never-stops": "The loop at {line} does not stop when the episode ends.",
    "flag-not-set": "Near {line}, `{old}` is not changed when it should be.",
    "state-not-advanced": "After {line}, `{old}` is not moved on to the next state.",
    "action-not-advanced": "After {line}, `{old}` is not moved on to the next action.",
    "value-not-advanced": "After {line}, `{old}` is not given its new value for the next round.",
    # Choices and updates
    "always-greedy": "In {line}, `{old}` never explores. With the chance epsilon, the action "
    "should be random.",
    "always-random": "In {line}, `{old}` is always random. It should be so only with the chance "
    "epsilon, and otherwise be the best action.",
    "not-epsilon-greedy": "The action that is chosen at {line} is not epsilon-greedy for the "
    "state that the agent is in.",
    "not-greedy": "In {line}, `{old}` is not always an action with the highest value.",
    "leaves-out": "In {line}, `{old}` leaves out an action that should be possible.",
    "position": "In {line}, `{old}` is a position in `{other}`. It needs the action at that "
    "position.",
    "not-random": "In {line}, `{old}` is always the same action. It should be a random one.",
    "schedule": "{Line} does not give `{old}` the value that the task's schedule calls for.",
    "no-schedule": "Near {line}, `{old}` is not changed as the task's schedule calls for.",
    "chosen-twice": "{Line} chooses `{old}` afresh, so the agent does not take `{other}`, the "
    "action that the update used.",
    "first-action": "{Line} chooses `{old}` only once. Each episode needs a first action of its "
    "own, for its own first state.",
    "no-next-action": "{Line} chooses the next action only after the update, which needs it.",
    "piece": "In {line}, `{old}` does not come to {piece}. Check it, and the values that it uses.",
    "update": "{Line} does not update the entry of the step's state and action as the algorithm "
    "does.",
    "rewritten": "{Line} does not make the update that this algorithm makes after each step. Check "
    "it, and the values that it uses.",
    "towards-target": "{Line} should move `{old}` towards the target, by alpha times the gap "
    "between them.",
    # Syntax
    "colon": "{Line} lacks a colon at its end.",
    "unclosed": "{Line} opens a bracket that it does not close.",
    "unopened": "{Line} closes a bracket that it did not open.",
    "indent": "{Line} is indented by the wrong amount.",
    "syntax": "{Line} has an operator or a separator that is missing, or is not Python's.",
}
COARSE = ("update", "rewritten", "piece", "not-greedy", "not-epsilon-greedy")
"""These say what a line fails to do, and leave open why."""
WITHOUT_A_CAUSE = (*COARSE, "changed", "moved", "somewhere", "here")


def sentence(kind: str, facts: Mapping[str, str], line: Line, names_file: bool) -> str:
    """`names_file` is for a submission with several files."""
    words: dict[str, str] = defaultdict(str, facts)
    place = _place(line, names_file)
    is_numbered = words["use"] == "discount"  # Otherwise a card may show another run's numbers.
    holds = _role(words["role"], "")
    is_same = words["wanted_role"] in (words["role"], words["old"]) and words["new"]
    meant, name = (words[key].rpartition(".")[2] for key in ("meant", "old"))
    words.update(
        line=place,
        Line=place[0].upper() + place[1:],
        role=holds or "a parameter",
        holds=f", which is {holds}"
        * bool(holds and not is_same and name not in holds.replace("`", " ").split()),
        number=f" ({words['value']})" if words["value"] else "",
        wanted=_role("" if is_same else words["wanted_role"], words["wanted_value"] * is_numbered)
        or (f"`{words['new']}`" if words["new"] else "another of your variables"),
        piece=_PIECES.get(words["piece"], ""),
        gives=f", which gives {_RESULTS[words['old']]}" if words["old"] in _RESULTS else "",
        needed=_RESULTS.get(meant, "another function"),
    )
    by_symbols = {("=", "+="): "overwrites", ("+=", "="): "accumulates"}
    kind = words["use"] or by_symbols.get((words["symbol"], meant), kind)
    return SENTENCES.get(kind, SENTENCES["here"]).format_map(words)


def together(lines: Sequence[Line], names_file: bool) -> str:
    """For the edits that make sense only together."""
    in_order = sorted(lines, key=lambda one: (one.file, one.cell or 0, one.line))
    *first, last = dict.fromkeys(_place(line, names_file) for line in in_order)
    return f"A fix changes {', '.join(first)}{' and ' * bool(first)}{last}."


def likeliest(lines: Sequence[Line], names_file: bool) -> str:
    return f"No fix was found, so this is a guess. Look first at {_place(lines[0], names_file)}" + (
        ", and then at the other marked lines." if len(lines) > 1 else "."
    )


def _role(role: str, value: str) -> str:
    return _ROLES.get(role) or (f"{role} ({value})" if role and value not in ("", "nan") else role)


def _place(line: Line, names_file: bool) -> str:
    cell = "" if line.cell is None else f" of cell {line.cell}"
    file = f" {'in' if cell else 'of'} {line.file}" if names_file else ""
    return f"line {line.line}{cell}{file}"
