"""The solution with the bodies of its learners, its planners and their helpers taken out."""

import ast
import importlib.util
import json
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from grader.authoring.inference.draft import Draft
from grader.authoring.inference.index import Definition
from grader.authoring.inference.roles import role
from grader.authoring.inference.solution import Module
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import assigned, has_a_loop, returned, walk
from grader.inside import cells
from grader.repair.program.source import base_of, word

_BODY = "raise NotImplementedError  # Write your code here."
_SHOWS = re.compile(r"plot|render|draw|show|display|print|^log|visuali")
_WRAPS_A_LOOP = re.compile(r"tqdm|progress")
_CHECK = "from grader.notebook import check\n\ncheck()"


def removed(subjects: Sequence[Subject], drafts: Sequence[Draft]) -> list[ast.FunctionDef]:
    """Earlier attempts at a function go too, and so does code that is not graded but could be."""
    kept = {one for draft in drafts for one in draft.kept if not _plans_itself(one, draft)}
    found: list[Definition] = [one for draft in drafts for one in draft.hooks]
    for subject in subjects:
        for one in subject.reach:
            namesakes = subject.code.namesakes(one.name)
            found += namesakes if one in namesakes else [one]
    is_given = {
        one for one in found if one.name == "__init__" and not has_a_loop(ast.walk(one))
    } | kept
    functions = (one for one in dict.fromkeys(found) if isinstance(one, ast.FunctionDef))
    return [one for one in functions if one not in is_given and not _only_shows(one)]


def updates_kept(module: Module, emptied: Collection[ast.FunctionDef]) -> list[int]:
    """The lines that still add a product to an entry of a table, as an update of values does."""
    gone = set(walk(emptied))
    return sorted(
        {
            target.lineno
            for target, value in assigned(one for one in walk(module.body) if one not in gone)
            if isinstance(target, ast.Subscript)
            and role(word(ast.unparse(base_of(target)))) in ("table", "values")
            and {ast.Add, ast.Mult} <= set(map(type, ast.walk(value)))
        }
    )


def _only_shows(function: ast.FunctionDef) -> bool:
    """`draw_action` returns something that the learner needs, and `draw_policy` does not."""
    name = function.name
    return bool(_WRAPS_A_LOOP.search(name) or (_SHOWS.search(name) and not returned(function)))


def starter(module: Module, functions: Iterable[ast.FunctionDef]) -> bytes:
    own = module.index.own
    last_first = sorted((one for one in functions if one in own), key=lambda one: -one.lineno)
    if module.is_notebook:
        return _notebook(module, last_first)
    lines = importlib.util.decode_source(module.script).split("\n")
    for function in last_first:
        _empty(lines, function, 1)
    return re.sub(r"\A((?:.*\n)??)#.*coding[:=].*\n", r"\1", "\n".join(lines)).encode()


def _notebook(module: Module, last_first: Sequence[ast.FunctionDef]) -> bytes:
    import nbformat

    library: Any = nbformat
    text = json.dumps(json.loads(module.path.read_bytes(), strict=False))
    notebook = library.convert(library.reader.reads(text), 4)
    for cell in cells.split(module.script.decode()):
        lines = re.split(r"\r\n?|\n", notebook.cells[cell.number - 1].source)
        for function in last_first:
            if cell.first <= function.lineno < cell.first + len(cell.lines):
                _empty(lines, function, cell.first)
        notebook.cells[cell.number - 1].source = "\n".join(lines)
    if not any("grader.notebook" in cell.get("source", "") for cell in notebook.cells):
        last = {"cell_type": "code", "metadata": {}, "source": _CHECK}
        has_ids = notebook.get("nbformat_minor", 0) >= 5
        notebook.cells.append(library.from_dict(last | ({"id": "check"} if has_ids else {})))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    notebook.metadata.pop("widgets", None)
    return f"{library.v4.writes(notebook)}\n".encode()


def _empty(lines: list[str], function: ast.FunctionDef, first: int) -> None:
    """Keep the signature and the docstring. `first` is the number of the first of the `lines`."""
    body = function.body[ast.get_docstring(function) is not None :]
    if not body:
        return
    start, end = body[0].lineno - first, (function.end_lineno or 0) - first + 1
    before = lines[start].encode()[: body[0].col_offset].decode(errors="ignore")
    if not before.strip():
        before = lines[start].removesuffix(lines[start].lstrip())
        while lines[start - 1].lstrip().startswith("#") or not lines[start - 1].strip():
            start -= 1
        while end < len(lines) and lines[end].startswith(f"{before}#"):
            end += 1
    lines[start:end] = [before + _BODY]


def _plans_itself(function: ast.FunctionDef, draft: Draft) -> bool:
    return not draft.subject.calls and has_a_loop(ast.walk(function))
