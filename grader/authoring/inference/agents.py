"""The training loop that an adapter runs for a solution that has none of its own."""

import ast
import re
from collections.abc import Sequence

from grader.authoring.inference import answers, records
from grader.authoring.inference.arguments import Arguments
from grader.authoring.inference.draft import as_code
from grader.authoring.inference.rates import EPISODE, ONCE, STEP_COUNT
from grader.authoring.inference.roles import CLOCK, STEP, role, snake_case
from grader.authoring.inference.subjects import step_roles
from grader.authoring.inference.syntax import parameters, returned
from grader.inside.effects import callee

_STEP = "next_state, reward, terminated, truncated, _ = env.step(action)"
_OF_ONE_STEP = ("state", "action", "reward", "next_state", "terminated")
_OF_AN_EPISODE = {"states", "actions", "rewards", "history"}
_BEGINS = re.compile(
    r"(start|begin|new|reset|init)\w*(episode|trace|elig)|episode_(start|begin)|reset$"
)
_ENDS = re.compile(r"(end|stop|finish|after)\w*episode|episode_(end|done|over)")
_WHEN = {
    "begin": "before each episode",
    "step": "before each step",
    "stepped": "after each step",
    "end": "after each episode",
}
_ALL_STEPS = "10 * episodes"
"""What a schedule is told of the length of the training, which nobody knows beforehand."""

Called = list[tuple[ast.FunctionDef, str]]
"""Functions of the solution, and how often the adapter calls each."""


class Loop:
    def __init__(self, arguments: Arguments) -> None:
        self._arguments, self._draft = arguments, arguments.draft
        self._subject = subject = arguments.draft.subject
        self._receiver = "agent" if subject.owner else "student"
        self._update = subject.calls["update"]
        self._takes = set(step_roles(self._update))
        is_bundled = self._takes & {"transition", "history"}
        self._record = records.of_a_step(subject) if is_bundled else None
        if self._record and "transition" in self._takes:
            self._takes |= records.fields_of(self._record) & {"next_action"}
        self._hooks: dict[str, list[str]] = {when: [] for when in _WHEN}
        self.called: Called = []

    def write(self) -> None:
        """Adds the lines to the draft. The agent has been made."""
        body = self._draft.body
        self._arguments.parameter("episodes")
        self._find_hooks()
        if self._subject.family == "callback":
            episode = self._with_callbacks()
        else:
            episode = self._at_the_end() if self._takes & _OF_AN_EPISODE else self._step_by_step()
        episode = [*self._hooks["begin"], *episode, *self._hooks["end"]]
        counter = "episode" if any(re.search(r"\bepisode\b", line) for line in episode) else "_"
        if self._hooks["step"]:
            body.append("step = 0")
        body += [f"for {counter} in range(episodes):", *_indented(episode)]
        body.append(f"return {answers.of_a_learner(self._arguments, [])}")

    def _step_by_step(self) -> list[str]:
        start = "state, done = env.reset()[0], False"
        if self._takes & {"next_action", "next_pair"}:
            step = [_STEP, f"next_action = {self._act('next_state')}"]
            step += [*self._recorded(next_action="next_action"), self._learn()]
            step.append("state, action, done = next_state, next_action, terminated or truncated")
            first = [start, f"action = {self._act('state')}"]
        else:
            step = [f"action = {self._act('state')}", _STEP, *self._recorded(), self._learn()]
            step.append("state, done = next_state, terminated or truncated")
            first = [start]
        return [*first, *self._until_done(step)]

    def _at_the_end(self) -> list[str]:
        step = [f"action = {self._act('state')}", _STEP, *self._recorded()]
        step.append(
            f"history.append({'transition' if self._record else '(state, action, reward)'})"
        )
        step.append("state, done = next_state, terminated or truncated")
        lines = ["state, done, history = env.reset()[0], False, []", *self._until_done(step)]
        if "history" not in self._takes:
            lines.append("seen, taken, paid = map(list, zip(*history))")
        return [*lines, self._learn()]

    def _with_callbacks(self) -> list[str]:
        calls = self._subject.calls
        choosing = as_code(calls[job].name for job in ("start", "update") if job in calls)
        self._draft.rules.append(f"Return the action to take next from {choosing}.")
        if "start" in calls:
            first = self._call(calls["start"], {"state": ["env.reset()[0]"]})
        else:
            first = self._draft.gap(
                "first_action", "how the agent chooses an episode's first action"
            )
        step = [_STEP, "done = terminated or truncated"]
        goes_on = f"action = {self._call(self._update, self._values())}"
        if "end" in calls:
            ends = self._call(calls["end"], self._values())
            step += ["if terminated:", f"    {ends}", "else:", f"    {goes_on}"]
        else:
            step.append(goes_on)
        return [f"action, done = {first}, False", *self._until_done(step)]

    def _until_done(self, step: list[str]) -> list[str]:
        if self._hooks["step"]:
            step = ["step += 1", *step]
        return [
            "while not done:",
            *_indented([*self._hooks["step"], *step, *self._hooks["stepped"]]),
        ]

    def _recorded(self, **values: str) -> list[str]:
        return records.made(self._record, self._draft, values) if self._record else []

    def _act(self, state: str) -> str:
        if self._draft.evaluates:
            return f"policy({state})"
        if "act" not in self._subject.calls:
            question = "which function takes a state and chooses an action"
            is_asked = question in self._draft.gaps
            return f"{'act' if is_asked else self._draft.gap('act', question)}({state})"
        return self._call(self._subject.calls["act"], {"state": [state]})

    def _learn(self) -> str:
        """A function that is handed the table may change it, or return it, or return one entry."""
        call, tables = self._call(self._update, self._values()), self._arguments.tables
        items = returned(self._update)
        if not items or (
            self._subject.owner and self._subject.code.stores(self._update, self._subject.owner)
        ):
            return call
        own = [tables.get(callee(item)) for item in items]
        if all(own):
            self._draft.rules.append(f"`{self._update.name}` returns what it has updated.")
            return f"{', '.join(map(str, own))} = {call}"
        table = self._subject.own_table or next(iter(tables.values()), "q")
        entry = f"{table}[state]" if self._draft.evaluates else f"{table}[state][action]"
        ways = {
            f"{entry} = {call}": "returns the entry's new value",
            call: "changes the table in place",
            f"{table} = {call}": "returns the updated table",
            f"{entry} += {call}": "returns the amount to add to the entry",
        }
        line = self._arguments.choices.of("what the update returns", ways)
        self._draft.rules.append(f"`{self._update.name}` {ways[line]}.")
        return line

    def _values(self) -> dict[str, Sequence[str]]:
        """The options for each part of a step."""
        has_a_flag = self._takes & {"terminated", "done"} or "end" in self._subject.calls
        marked = ["next_state", "None if terminated else next_state"]
        if any("legal_actions" in line for line in self._draft.body) and not has_a_flag:
            marked.reverse()
        spread = "" if self._draft.world.has_numbers else "*"
        either = ["terminated", "terminated or truncated"]
        plain = [f"({', '.join(_OF_ONE_STEP[:count])})" for count in (5, 4)]
        return {
            name: [name] for name in ("state", "action", "reward", "next_action", "truncated")
        } | {
            "next_state": marked,
            "pair": [f"({spread}state, action)", "(state, action)"],
            "next_pair": [f"({spread}next_state, next_action)", "(next_state, next_action)"],
            "terminated": either[:1],
            "done": either,
            "states": ["seen", "[*seen, state]"],
            "actions": ["taken", "[*taken, action]"],
            "rewards": ["paid"],
            "history": ["history"],
            "transition": ["transition"] if self._record else plain,
        }

    def _call(self, function: ast.FunctionDef, values: dict[str, Sequence[str]]) -> str:
        wanted, kinds = parameters(function), step_roles(function)
        steps = {one.name: values[k] for one, k in zip(wanted, kinds, strict=True) if k in values}
        missing = [one for one in _OF_ONE_STEP if one not in kinds and one in values]
        for one, kind in zip(wanted, kinds, strict=True):
            is_unnamed = kind is None and role(one.name) is None and one.default is None
            if is_unnamed and missing and self._arguments.choices.may_guess:
                steps[one.name] = missing
                missing = [*missing[1:], missing[0]]
            elif role(one.name) == "gamma" and self._subject.family == "callback":
                gamma = self._arguments.given[one.name] = self._arguments.parameter("gamma")
                steps[one.name] = [f"0 if terminated else {gamma}"]
        is_once = function is self._update and self._takes & _OF_AN_EPISODE
        every = EPISODE if is_once or function is self._subject.calls.get("start") else STEP_COUNT
        self.called.append(
            (function, EPISODE if function is self._subject.calls.get("end") else every)
        )
        receiver = self._receiver
        if self._subject.chooser and function is self._subject.calls["act"]:
            receiver = "chooser"
            table = self._subject.own_table or self._draft.gap(
                "table", "where the agent's table is"
            )
            steps |= {one.name: [table] for one in wanted if role(one.name) == "table"}
        target = f"{receiver}.{function.name}".removesuffix(".__call__")
        return self._arguments.call(target, wanted, steps)

    def _find_hooks(self) -> None:
        """Methods that the course's loop calls around episodes, or to change a rate."""
        subject = self._subject
        if learn := subject.calls.get("learn"):
            when = self._arguments.choices.of(f"when to call {learn.name}", ["end", "stepped"])
            self._hooks[when].append(f"agent.{learn.name}()")
            self._draft.rules.append(f"`{learn.name}` is called {_WHEN[when]}.")
            self.called.append((learn, EPISODE if when == "end" else STEP_COUNT))
        for name, method in subject.code.methods(subject.owner).items():
            plain = snake_case(name)
            if method in subject.reach or not subject.code.is_own(method) or name.startswith("_"):
                continue
            clocks = {one.name: role(one.name, CLOCK) for one in parameters(method)}
            if _changes_a_rate(method) or _ENDS.search(plain):
                self._add_hook(method, "step" if "step" in clocks.values() else "end", clocks)
            elif _BEGINS.search(plain) and not any(role(one, STEP) for one in clocks):
                self._add_hook(method, "begin", clocks)

    def _add_hook(self, method: ast.FunctionDef, when: str, clocks: dict[str, str | None]) -> None:
        arguments = self._arguments
        may_forget = method.name == "reset"  # It may clear the table, and not just the traces.
        if not arguments.choices.of(f"whether to call {method.name}", [not may_forget, may_forget]):
            return
        if when == "end" and "episode" in clocks.values():
            when = "begin"
        values = {
            name: _ALL_STEPS if kind == "all_steps" else kind
            for name, kind in clocks.items()
            if kind
        }
        arguments.given |= {name: f"({value})" for name, value in values.items()}
        steps = {name: [value] for name, value in values.items()}
        self._hooks[when].append(arguments.call(f"agent.{method.name}", parameters(method), steps))
        self._draft.hooks.append(method)
        self._draft.rules.append(f"`{method.name}` is called {_WHEN[when]}.")
        self.called.append((method, STEP_COUNT if when == "step" else EPISODE))


def make_agent(arguments: Arguments) -> Called:
    """Adds the lines that make an object of the subject's class."""
    subject, body = arguments.draft.subject, arguments.draft.body
    if not subject.owner:
        return []
    target = f"student.{subject.owner.name}"
    made = subject.code.constructors(subject.owner)[::-1]
    by_keyword = not any(one.args.vararg for one in made)
    line = f"agent = {arguments.call(target, subject.constructor, by_keyword=by_keyword)}"
    if "legal_actions" in line.replace("legal_actions=", ""):
        body += [
            "def legal_actions(state):",
            "    return [] if state is None else actions(state)",
            "",
        ]
    body.append(line)
    if init := subject.calls.get("init"):
        call = arguments.call(f"agent.{init.name}", parameters(init))
        body.append(call)
        made.append(init)
    if subject.chooser:
        wanted = subject.code.constructor_parameters(subject.chooser)
        body.append(f"chooser = {arguments.call(f'student.{subject.chooser.name}', wanted)}")
        made += subject.code.constructors(subject.chooser)
    arguments.draft.kept += made
    return [(one, ONCE) for one in made]


def _changes_a_rate(method: ast.FunctionDef) -> bool:
    """A method that only sets a rate to a constant or to its argument is no schedule."""
    for node in ast.walk(method):
        match node:
            case ast.AugAssign(target) | ast.Assign([target], ast.BinOp() | ast.Call()):
                if role(callee(target)) in ("epsilon", "alpha"):
                    return True
    return False


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]
