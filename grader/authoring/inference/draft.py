"""One way in which a subject may be graded, and the choices that led to it."""

import ast
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.worlds import World
from grader.core.phrases import joined

FILL_IN = "FILL IN"
_FIXTURES = """
    student versions env old_env P transitions rewards transition_rewards terminals
    n_states n_actions states actions policy policy_matrix values
""".split()
RESERVED = {
    *_FIXTURES,
    *"agent chooser mdp q q2 v result settings state action reward step episode".split(),
}
"""Names that an adapter's function uses for itself."""
_IMPORTS = {
    "defaultdict": "from collections import defaultdict",
    "SimpleNamespace": "from types import SimpleNamespace",
    "np": "import numpy as np",
}
_WIDTH = 100

Option = TypeVar("Option")


class Choices:
    """Answers each open question with its likeliest option, but for those in `taken`."""

    def __init__(self, taken: Mapping[str, int], *, may_guess: bool = True) -> None:
        self._taken, self.may_guess = taken, may_guess
        self.asked: dict[str, int] = {}
        """How many options each question had."""

    def of(self, question: str, options: Iterable[Option]) -> Option:
        listed = list(options)
        self.asked[question] = len(listed)
        return listed[min(self._taken.get(question, 0), len(listed) - 1)]


@dataclass
class Draft:
    subject: Subject
    algorithm: str
    world: World
    is_algorithm_known: bool = True
    evaluates: bool = False
    """Whether it learns the state values of a policy that it is given."""
    body: list[str] = field(default_factory=list)
    """The lines of its function in the adapter."""
    parameters: dict[str, Any] = field(default_factory=dict)
    schedules: dict[str, str] = field(default_factory=dict)
    keys: dict[str, Any] = field(default_factory=dict)
    """Any other keys of its `[[part]]`."""
    kept: list[ast.FunctionDef] = field(default_factory=list)
    """The functions whose bodies the starter must keep, for the adapter to find the table."""
    hooks: list[ast.FunctionDef] = field(default_factory=list)
    """What the adapter calls besides the subject's own calls."""
    notes: list[str] = field(default_factory=list)
    """For the instructor."""
    rules: list[str] = field(default_factory=list)
    """For the task: what the adapter relies on, and its signatures do not show."""
    gaps: list[str] = field(default_factory=list)
    """What the instructor must fill in."""
    unused_decays: list[str] = field(default_factory=list)
    """Rates of decay that it is given, though its text shows no change of epsilon."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The part's name for a parameter of the solution, where that differs."""
    replaced: list[str] = field(default_factory=list)
    """The names that the adapter sets in the student's file."""
    not_offered: list[str] = field(default_factory=list)
    """Members of the course's environment or model that the grader's stand-in for it lacks."""
    answer: str = ""
    """The expression that gives the table, or the values and the policy."""

    @property
    def asks_for(self) -> list[str]:
        tree = ast.parse("def f():\n" + textwrap.indent("\n".join(self.body), "    "))
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        read -= {"student"} if "versions" in read else set()
        return [name for name in dict.fromkeys((*_FIXTURES, *self.parameters)) if name in read]

    def gap(self, name: str, question: str) -> str:
        """Leave a line for the instructor to complete. Returns the name that it is to set."""
        self.body.append(self.open_line(name, question))
        return name

    def open_line(self, name: str, question: str) -> str:
        self.gaps.append(question)
        return f"{name} = ...  # {FILL_IN}: {question}."

    def function(self, name: str) -> str:
        lines = [
            f"def {name}({', '.join(self.asks_for)}):",
            *(f"    {one}".rstrip() for one in self.body),
        ]
        return "".join(f"{_wrapped(line)}\n" for line in lines)


def adapter_text(functions: Sequence[str]) -> str:
    text = "\n\n".join(functions)
    imports = [line for name, line in _IMPORTS.items() if re.search(rf"\b{name}[.(]", text)]
    about = '"""How each part calls the students\' code. A function gets what it names."""'
    top = "\n".join([about, "", *imports]).rstrip()
    return f"{top}\n\n\n{text}"


def _wrapped(line: str) -> str:
    """A long call or signature, with its arguments on lines of their own."""
    found = re.fullmatch(r"( *)([^(#]*\()(.*)(\):?)", line)
    if len(line) <= _WIDTH or not found or ")." in line or "lambda" in line:
        return line
    indent, opening, arguments, closing = found.groups()
    margin = indent + "    "
    kept_whole = arguments.replace(", ", ",\0").replace(" ", "\1").replace("\0", " ")
    inside = textwrap.fill(
        kept_whole, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_long_words=False
    )
    return f"{indent}{opening}\n{inside.replace(chr(1), ' ')}\n{indent}{closing}"


def as_code(names: Iterable[str]) -> str:
    """Such as "`a`, `b` and `c`"."""
    shown = [f"`{name}`" for name in names]
    return joined(shown, len(shown))
