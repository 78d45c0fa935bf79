"""Writes drafts out as `assignment.toml` and `adapter.py`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.assignment.loading import FILE, SUPPORT
from grader.authoring.inference.draft import FILL_IN, Draft, adapter_text
from grader.authoring.inference.solution import Module
from grader.authoring.inference.worlds import OWN_FILE
from grader.authoring.scripts import script
from grader.inside.wire import ADAPTER

SECONDS = 20
_OF_THE_ALGORITHMS = "episodes steps alpha gamma epsilon n lam tolerance".split()


def files(
    title: str, parts: Mapping[str, Draft], imports: Sequence[str], seconds: float = SECONDS
) -> dict[str, bytes]:
    top = {"title": title, "imports": imports} if imports else {"title": title}
    tables = [_keys(top), f"[limits]\nseconds = {seconds}\n"]
    tables += [_part(name, draft) for name, draft in parts.items()]
    tables.append(
        "# Public cases are worth no points. A hidden one is worth a point in each part.\n"
    )
    tables += _cases(parts)
    functions = [draft.function(name) for name, draft in parts.items()]
    made = {FILE: "\n".join(tables).encode(), ADAPTER: adapter_text(functions).encode()}
    needs_worlds = any(draft.world.is_own for draft in parts.values())
    return made | ({OWN_FILE: script(f"{OWN_FILE}.txt")} if needs_worlds else {})


def support_files(support: Sequence[Module]) -> dict[str, bytes]:
    return {f"{SUPPORT}/{module.name}": module.script for module in support}


def parameters_of(draft: Draft) -> dict[str, Any]:
    """Those that the algorithm, its schedules or the adapter use."""
    used = {*draft.asks_for, *_OF_THE_ALGORITHMS}
    formulas = " ".join(draft.schedules.values())
    return {name: one for name, one in draft.parameters.items() if name in used or name in formulas}


def _part(name: str, draft: Draft) -> str:
    keys = {"name": name, "title": draft.subject.name, "file": draft.subject.code.module.saved_name}
    keys["algorithm"] = draft.algorithm if draft.is_algorithm_known else FILL_IN
    more = {"parameters": parameters_of(draft), "schedules": draft.schedules} | draft.keys
    comments = [f"# {FILL_IN}: {gap}.\n" for gap in draft.gaps if FILE in gap]
    comments += [f"# {note}\n" for note in draft.notes]
    return _table("part", keys | {key: one for key, one in more.items() if one}) + "".join(comments)


def _cases(parts: Mapping[str, Draft]) -> Iterator[str]:
    for world in {draft.world.name: draft.world for draft in parts.values()}.values():
        users = [name for name, draft in parts.items() if draft.world.name == world.name]
        chosen = {"parts": users} if len(users) < len(parts) else {}
        yield from (_table("maze", table | chosen) for table in world.tables)


def _table(kind: str, keys: Mapping[str, Any]) -> str:
    return f"[[{kind}]]\n{_keys(keys)}"


def _keys(keys: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(one)}\n" for key, one in keys.items())


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (
            f"{key if key.isascii() else _value(key)} = {_value(v)}" for key, v in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, str) and "\n" in value:
        return f'"""\n{value}"""'
    return json.dumps(value, ensure_ascii=False)
