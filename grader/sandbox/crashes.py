"""Chooses the words for an exception, from its type and from the student's own source.

The words are shown for hidden runs too. So the exception's text may pick one of them, but only
the student's source is quoted.
"""

import builtins
import re
from dataclasses import dataclass
from typing import NamedTuple

from grader.core.records import Frozen
from grader.sandbox.source import Place, Source

_STANDARD = {
    *(name for name in vars(builtins) if name.endswith(("Error", "Exception", "Warning"))),
    *"KeyboardInterrupt StopIteration NeedsResetError ResetImpossibleError ResetNeeded".split(),
}

_BY_TYPE: dict[str, tuple[str, str]] = {
    "SyntaxError": (
        "Python cannot read your code: {name}{at}.",
        "Check the brackets, colons and indentation of this line and of the one before it.",
    ),
    "SystemExit": (
        "Your code called exit{at}, so it never returned an answer.",
        "To stop early, use `break` or `return`.",
    ),
    "EOFError": (
        "Your code waited for keyboard input{at} (EOFError), but nobody types during grading.",
        "Remove the call to `input()`.",
    ),
    "Debugger": (
        "Your code started a debugger{at}, but nobody types during grading.",
        "Remove the call to `breakpoint()` or `pdb.set_trace()`.",
    ),
    "ModuleNotFoundError": (
        "Your code imports a module that is not available{at} (ModuleNotFoundError).",
        "You can use the standard library, numpy and the packages that the task names. If the "
        "module is your own, hand it in with your main file.",
    ),
    "PermissionError": (
        "Your code was denied something{at} (PermissionError).",
        "During grading, your code cannot start other programs or use the network.",
    ),
    "FileNotFoundError": (
        "Your code opened a file that does not exist{at} (FileNotFoundError).",
        "Each run starts with only the files that you hand in. Files that an earlier run saved "
        "are gone.",
    ),
    "RecursionError": (
        "Your code raised RecursionError{at}: a function keeps calling itself.",
        "Check the condition that should stop the recursion, or use a loop.",
    ),
    "NeedsResetError": (
        "Your code raised NeedsResetError{at}: it took a step while no episode was running.",
        "Call `reset()` before the first step, and again after each episode ends.",
    ),
    "ResetNeeded": (
        "Your code raised ResetNeeded{at}: it took a step before any episode had begun.",
        "Call `env.reset()` at the start of each episode.",
    ),
    "OverBudget": (
        "Your code took more steps than its budget allows{at}.",
        "Count your calls to `env.step` over all episodes, and stop when the budget is used up, "
        "even in the middle of an episode. Steps in a copy of `env` count too.",
    ),
    "OwnEnvironment": (
        "Your code trains in an environment that it makes{at}, and takes no step in the one that "
        "it is given.",
        "Use the `env` that is passed to your code. The grader passes a different world for each "
        "case.",
    ),
}
_STEP_RESULTS = {
    "3": "next_state, reward, done",
    "4": "next_state, reward, done, info",
    "5": "next_state, reward, terminated, truncated, info",
}
_NONE_HINT = (
    "A value on this line is None. If it comes from one of your own functions, check that the "
    "function reaches a `return` in every case."
)
_USUAL_CAUSES = {
    "KeyError: None": "This line looks up the key `None`. You get `None` as the next state once "
    "the episode has ended. Test for it first, and use 0 as that state's value.",
    "KeyError": "This line looks up a key that is not in the dict. Print the key, and check that "
    "you gave every state and action a starting value.",
    "IndexError": "An index on this line is out of range, or of the wrong kind. Print it beside "
    "the size of the table, and check how you work out that size.",
    "NameError": "A name on this line has no value yet. Check its spelling, and that you import "
    "it or assign to it before this line.",
    "AttributeError": "An object on this line has no attribute of that name. Check the spelling, "
    "and print the object's type.",
    "TypeError": "A value on this line is not of the type that the operation needs. Print the "
    "type of each.",
    "ZeroDivisionError": "This line divides by zero. A count is 0 until its first visit.",
    "NotImplementedError": "This code is still to be written. Replace this line with your own.",
}
"""By the exception's text or its type."""
_BAD_CALL = re.compile(
    r"TypeError: (?:\S*?(\w+)\.)?(\w+)\(\) "
    r"(missing \d+ required|takes (?:no|\d+|from)|got an unexpected keyword|got multiple values)"
)


class Returned(Frozen):
    """Where the student's function returned to the grader."""

    file: str
    defined_at: int
    line: int
    is_none: bool


class Crash(Frozen):
    """An exception, as the child describes it."""

    types: list[str]
    text: str
    frames: list[Place]
    adapter_line: int = 0
    reset_results: list[str] = []
    """Variables of the last frame that hold `(state, info)`."""
    had_room: bool = False
    """Memory ran out although half of it was free."""
    returned: Returned | None = None

    @property
    def is_bad_call(self) -> bool:
        return bool(_BAD_CALL.match(self.text))


class Words(NamedTuple):
    reason: str
    """`{at}` stands for the last of the places."""
    hint: str
    places: list[Place]


@dataclass(frozen=True)
class Clues:
    """What can be told from one crash."""

    crash: Crash
    source: Source
    defines: str
    """What the submission must define."""

    def words(self) -> Words:
        return (
            self._wrong_arguments()
            or self._step_unpacked_wrongly()
            or self._reset_not_unpacked()
            or self._reset_unpacked()
            or self._missing_from_env()
            or self._in_the_adapter()
            or self._by_type()
        )

    @property
    def _line(self) -> str:
        return self.source.statement(*self.crash.frames[-1]) if self.crash.frames else ""

    @property
    def _name(self) -> str:
        return next((kind for kind in self.crash.types if kind in _STANDARD), "an exception")

    def _by_type(self) -> Words:
        types, name = self.crash.types, self._name
        is_none = "NoneType" in self.crash.text
        usual = _USUAL_CAUSES.get(self.crash.text.strip(), _USUAL_CAUSES.get(name, ""))
        plain = "Your code raised {name}{at}.", _NONE_HINT if is_none else usual
        reason, hint = next((_BY_TYPE[kind] for kind in types if kind in _BY_TYPE), plain)
        return Words(reason.replace("{name}", name), hint, self.crash.frames)

    def _in_the_adapter(self) -> Words | None:
        if self.crash.frames or not self.crash.adapter_line or _BY_TYPE.keys() & self.crash.types:
            return None
        reason = f"The assignment's adapter.py, which calls your code, raised {self._name}."
        hint = (
            f"The task asks for {self.defines}. Check that your names, your parameters and what "
            "you return are as the task says."
        )
        return Words(reason, hint, [])

    def _wrong_arguments(self) -> Words | None:
        call = _BAD_CALL.match(self.crash.text)
        found = call and self.source.definition(call[1], call[2])
        if not call or not found:
            return None
        name, place = call[2], found
        if self.crash.frames:
            hint = f"Compare the call with the definition at {self.source.name_of(*place)}."
            reason = "Your code raised TypeError{at}: the arguments of a call do not fit."
            return Words(reason, hint, self.crash.frames)
        hint = f"The task asks for {self.defines}. Keep its parameters, in that order."
        if self.source.statement(*place).startswith("class"):
            hint += " A constructor is named `__init__`, with two underscores on each side."
        what = "constructor" if name == "__init__" else f"`{name}`"
        reason = f"Your {what}{{at}} does not accept the arguments that the grader passes to it."
        return Words(reason, hint, [place])

    def _step_unpacked_wrongly(self) -> Words | None:
        error = re.match(
            r"ValueError: .* to unpack \(expected (\d)(?:, got (\d))?", self.crash.text
        )
        if not error or not re.search(r"=.*\bstep\(", self._line):
            return None
        # Python may not say how many there were, if they were too many.
        count = error[2] or {"4": "5"}.get(error[1], "")
        reason = "Your code unpacks the wrong number of values from `step`{at} (ValueError)."
        if count not in _STEP_RESULTS:
            return Words(reason, "Look up in the task what `step` returns.", self.crash.frames)
        hint = f"Here `step` returns {count} values: `{_STEP_RESULTS[count]}`."
        if (error[1], count) == ("4", "5"):
            hint += " Four is gym's older API. The episode ends when `terminated or truncated`."
        return Words(reason, hint, self.crash.frames)

    def _reset_not_unpacked(self) -> Words | None:
        used = set(re.findall(r"\w+(?![\w\[])", self._line)) & set(self.crash.reset_results)
        found = used and self.source.nearest(r"^[\w.]+\s*=.*\breset\(.*\)$", self.crash.frames)
        if not found:
            return None
        reason = (
            "Your code uses the whole result of `reset()`{at} as the state, as in gym's older API. "
            "Here `reset()` returns two values: the state and an info dict."
        )
        return Words(reason, "Write `state, info = env.reset()`.", [*self.crash.frames, found])

    def _reset_unpacked(self) -> Words | None:
        fits = re.search(r"cannot unpack non-iterable|not subscriptable", self.crash.text)
        if not fits or not re.search(r"(,.*=.*\breset\(|\breset\(.*\)\[0\])", self._line):
            return None
        reason = (
            "Your code expects two values from `reset()`{at}, but here it returns only the state."
        )
        return Words(reason, "Write `state = env.reset()`.", self.crash.frames)

    def _missing_from_env(self) -> Words | None:
        error = re.match(
            r"AttributeError: '\w+Env' object has no attribute '(\w+)'", self.crash.text
        )
        if error and error[1] == "seed":
            reason = "Your code calls `env.seed`{at}, which only gym's older API has."
            return Words(reason, "Remove the call. The grader seeds every run.", self.crash.frames)
        if error and error[1] in ("P", "desc", "model"):
            reason = "Your code reads the environment's model{at}, which is hidden in this task."
            return Words(reason, "Learn from `env.reset` and `env.step` alone.", self.crash.frames)
        return None
