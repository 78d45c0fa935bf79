"""Fills a module's names on first use, by running only the statements that each depends on.

A name gets the value that running the file from top to bottom would give it, with the training
left out. Python looks among the builtins for a global that it cannot find, so that is where a
first use is noticed.
"""

import builtins
import contextlib
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from grader.inside.outline import Compiled, Outline, Statement, code_of

MISSING: Any = object()

_IMMUTABLE = (int, float, complex, str, bytes, frozenset, range, np.generic, type(None))
_COPIED_FROM = (list, dict, set, deque, np.ndarray, np.random.Generator)


class _Outcome(NamedTuple):
    bound: dict[str, Any]
    error: BaseException | None = None


class _Builtins(dict[str, Any]):
    find: Callable[[str], Any]

    def __missing__(self, name: str) -> Any:
        return self.find(name)


class Namespace:
    def __init__(self, outline: Outline, names: dict[str, Any], end: int | None = None) -> None:
        """`names` is the module's dict, and those already in it keep their values. With `end`,
        the file is taken as it stood before that statement."""
        self._outline, self._names = outline, names
        self._position = len(outline.statements) if end is None else end
        self._builtins = _Builtins(vars(builtins), globals=self._globals)
        self._builtins.find = self._find_global
        if outline.from_notebook:
            self._builtins["display"] = lambda *shown, **options: None
        names["__builtins__"] = self._builtins
        self.given = dict(names)
        """What no statement may replace: the module's own attributes, and what was set on it."""
        self._touching: dict[str, list[Statement]] = defaultdict(list)
        for statement in outline.statements:
            self._index(statement)
        self._graded: set[str] = set()
        self._training = outline.training(self._graded)
        self._outcomes: dict[Statement, _Outcome] = {}
        self._running: set[Statement] = set()
        self._fetched: dict[str, Any] = {}
        self._cycles = 0
        self._has_settings = False

    def load(self, name: str, *, graded: bool = False) -> Any:
        """The name's value, or `MISSING`. If its statement failed, that error is raised."""
        if graded and name not in self._graded and name in self._outline.functions:
            self._graded.add(name)
            self._training = self._outline.training(self._graded)
        self._apply_settings()
        value = self._value(name)
        if value is not MISSING:
            self._names[name] = self._fetched[name] = value
        elif name not in vars(builtins):
            for statement in reversed(self._binders(name)):
                if error := self._outcomes.get(statement, _Outcome({})).error:
                    raise error
        return value

    def run_all_but_training(self) -> None:
        for statement in self._outline.statements:
            if statement not in self._training:
                outcome = self._run(statement)
                if outcome.error:
                    raise outcome.error
                self._names.update(outcome.bound)

    def _index(self, statement: Statement) -> None:
        may_copy = statement.kind == "assignment" and not statement.loops
        for name in statement.binds.union(statement.changes, statement.reads if may_copy else ()):
            if statement not in self._touching[name][-1:]:
                self._touching[name].append(statement)
        for name in statement.binds:
            self._builtins.pop(name, None)

    def _apply_settings(self) -> None:
        if self._has_settings:
            return
        self._has_settings = True
        for statement in self._outline.statements[: self._position]:
            if statement not in self._training and statement.is_setting:
                for name in self._run(statement).bound.keys() - statement.binds:
                    statement.binds |= {name}
                    self._builtins.pop(name, None)
                    touching = {*self._touching[name], statement}
                    self._touching[name] = sorted(touching, key=lambda one: one.index)

    def _find_global(self, name: str) -> Any:
        if (value := self.load(name)) is not MISSING:
            return value
        return vars(builtins)[name]  # Python turns the KeyError into a NameError.

    def _globals(self) -> dict[str, Any]:
        """`globals()`, whose caller may look for any name."""
        for statement in self._outline.statements[: self._position]:
            if statement not in self._training and not statement.loops:
                for name in sorted(statement.binds - self._names.keys()):
                    with contextlib.suppress(Exception):
                        self.load(name)
        return self._names

    def _binders(self, name: str) -> list[Statement]:
        return [one for one in self._touching.get(name, ()) if name in one.binds]

    def _value(self, name: str) -> Any:
        """From the statements above; or else from a cell below; or else from the training."""
        touching = self._touching.get(name, [])
        above = [one for one in touching if one.index < self._position]
        value = self._after([one for one in above if one not in self._training], name)
        if value is not MISSING or name in vars(builtins):
            return value
        below = [one for one in touching[len(above) :] if one not in self._training]
        replacing = [index for index, one in enumerate(below) if one.replaces(name)]
        value = self._after(below[: replacing[1]] if replacing[1:] else below, name)
        if value is MISSING:
            value = self._after([one for one in above if name in one.binds], name)
        return value

    def _after(self, statements: list[Statement], name: str) -> Any:
        """The name's value after these, from the last that replaces it and succeeds."""
        value, rest = MISSING, statements
        for index, statement in reversed(list(enumerate(statements))):
            if statement.replaces(name) and name in (bound := self._run(statement).bound):
                value, rest = bound[name], statements[index + 1 :]
                break
        for statement in rest:
            if _bears_on(statement, name, value):
                value = self._run(statement).bound.get(name, value)
        return value

    def _run(self, statement: Statement) -> _Outcome:
        """Run it once, among the names as they stood at its place in the file."""
        if statement in self._outcomes:
            return self._outcomes[statement]
        if statement in self._running:
            self._cycles += 1
            return _Outcome({})
        saved = dict(self._names), self._position, self._fetched, self._cycles
        self._running.add(statement)
        self._enter(self.given, statement.index, {})
        try:
            error = self._execute(statement)
            before = self.given | self._fetched
            bound = {
                name: value
                for name, value in self._names.items()
                if before.get(name, MISSING) is not value or statement.replaces(name)
            }
        finally:
            self._running.remove(statement)
            self._enter(self.given | saved[0], saved[1], saved[2])
        outcome = _Outcome(bound, error)
        if not error or self._cycles == saved[3]:  # What it waited for may be there next time.
            self._outcomes[statement] = outcome
        return outcome

    def _enter(self, names: dict[str, Any], position: int, fetched: dict[str, Any]) -> None:
        self._names.clear()
        self._names.update(names)
        self._position, self._fetched = position, fetched

    def _execute(self, statement: Statement) -> BaseException | None:
        for attempt in statement.attempts:
            if (error := self._attempt(attempt)) is None:
                break
        return error

    def _attempt(self, compiled: Compiled) -> BaseException | None:
        try:
            exec(code_of(compiled), self._names)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            return error
        return None


def _bears_on(statement: Statement, name: str, value: Any) -> bool:
    """Whether it can change the value, or must copy it before other code changes it."""
    if name in statement.binds:
        return True
    if value is MISSING or isinstance(value, _IMMUTABLE):
        return False
    return name in statement.changes or isinstance(value, _COPIED_FROM)
