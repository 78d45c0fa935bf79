"""Measures how often a buggy program's faulty line is shown, and how often a fix is proved.

    python benchmarks/fixes.py [SET ...] [--only WORD] [--show]

The sets are the folders of `benchmarks/learners/`, whose README gives their layout. Each program is
graded on all of its assignment's cases, in the real sandbox. Each fix is then graded on the hidden
cases, which the search never sees.
"""

import argparse
import difflib
import functools
import gc
import json
import os
import statistics
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.student import Student
from grader.grading.inline import Inline
from grader.grading.schedule import Scheduler
from grader.repair import wording
from grader.repair.outcome import Outcome
from grader.repair.patches import patched

SETS = Path(__file__).with_name("learners")
SHOWN = 5
CELL = "# %%\n"
ASSIGNMENT = """title = "Example"
limits = {{ seconds = 3 }}

[[part]]
name = "work"
file = "homework.py"
{part}
{mazes}"""
MAZES = """[[maze]]
name = "public"
layout = "...G\\n.#.D\\nS..."
slip = { forward = 0.8, left = 0.1, right = 0.1 }

[[maze]]
name = "hidden"
hidden = true
generate = { height = 4, width = 5 }
slip = { forward = 0.8, left = 0.1, right = 0.1 }
"""


@dataclass
class Example:
    name: str
    assignment: str
    folder: Path
    faulty: list | None
    """Its faulty lines, each a number or a (cell, line) pair; None for a right program."""

    def has_a_bug_in(self, lines):
        places = (one.line if one.cell is None else [one.cell, one.line] for one in lines)
        return any(place in (self.faulty or ()) for place in places)


def labelled(folder):
    for name, label in json.loads((folder / "labels.json").read_text()).items():
        assignment = name.split("/")[0]
        yield Example(name, assignment, folder / name, None if label["correct"] else label["lines"])


def with_twins(folder):
    """Each buggy program has a right twin, which differs from it only by its bugs."""
    for name, label in json.loads((folder / "labels.json").read_text()).items():
        task, program = name.split("/")
        cells = ((bug.get("cell"), line) for bug in label["bugs"] for line in bug["lines"])
        faulty = [line if cell is None else [cell, line] for cell, line in cells]
        yield Example(name, str(folder / task), folder / task / "hand-ins" / program, faulty)
        yield Example(f"{name}-right", str(folder / task), folder / task / "right" / program, None)


def seeded(path, scratch):
    """A right program, and a copy of it for each of its bugs and for some of them together."""
    style = tomllib.loads(path.read_text())
    assignment = style.get("shipped") or written_assignment(style, scratch / path.stem)
    file = load(assignment).parts[0].file
    for names in ([], *([name] for name in style["bugs"]), *style["several"]):
        text, name = style["program"], "+".join(names) or "right"
        for old, new in (change for bug in names for change in style["bugs"][bug]):
            assert text.count(old) == 1, (path.name, name, old)
            text = text.replace(old, new)
        folder = scratch / f"{path.stem}-{name}"
        folder.mkdir()
        faulty = changed_lines(style["program"], text)
        if style.get("notebook"):
            (folder / file).with_suffix(".ipynb").write_text(as_notebook(text))
            faulty = [cell_and_line(text, number) for number in faulty]
        else:
            (folder / file).write_text(text)
        yield Example(f"{path.stem}/{name}", assignment, folder, faulty or None)


def written_assignment(style, folder):
    (folder / "support").mkdir(parents=True)
    (folder / "assignment.toml").write_text(ASSIGNMENT.format_map({"mazes": MAZES} | style))
    (folder / "adapter.py").write_text(style["adapter"])
    for name, text in style.get("support", {}).items():
        (folder / "support" / name).write_text(text)
    return str(folder)


def as_notebook(text):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [empty | {"source": source} for source in text.split(CELL)[1:]]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def cell_and_line(text, number):
    cells = "".join(text.splitlines(keepends=True)[:number]).split(CELL)
    return [len(cells) - 1, cells[-1].count("\n")]


def changed_lines(right, wrong):
    """Where lines are missing, those on either side of the gap count."""
    matcher = difflib.SequenceMatcher(None, right.splitlines(), wrong.splitlines(), autojunk=False)
    spans = ((start, end) for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal")
    return [n for a, b in spans for n in (range(a + 1, b + 1) if b > a else (a, a + 1))]


def examples(folder, scratch):
    if any(folder.glob("*/hand-ins")):
        yield from with_twins(folder)
    elif (folder / "labels.json").exists():
        yield from labelled(folder)
    for path in sorted(folder.glob("*.toml")):
        yield from seeded(path, scratch)


def cpu_seconds():
    """Of this process and of the sandbox's, whose runs it has waited for."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in children)
    ticks = sum(int(field) for stat in stats for field in stat[11:15])
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


class Memory(dict):
    record, keep_record = dict.get, dict.__setitem__

    def __bool__(self):
        return True


@dataclass
class HandIn:
    files: object
    student = Student("example")

    def load(self):
        return self.files


@functools.cache
def prepared(name):
    assignment = load(name)
    return assignment, Cases(assignment, b"the benchmark's secret").all()


def grade(name, files, memory=None, finds_fixes=False):
    assignment, cases = prepared(name)
    scheduler = Scheduler(assignment, cases, Inline(assignment), memory, finds_fixes=finds_fixes)
    (examined,) = scheduler.examine([HandIn(files)])
    return examined


def measure(example, show):
    files = materials.submission(prepared(example.assignment)[0], example.folder)
    memory = Memory()
    grade(example.assignment, files, memory)
    runs, start = set(memory), cpu_seconds()
    examined = grade(example.assignment, files, memory, finds_fixes=True)
    result = examined.result
    seconds = cpu_seconds() - start
    added = (record for key, record in memory.items() if key not in runs)
    outcomes = [Outcome.of(record) for record in added if "hunks" in record.data]
    findings = {one.code: one for case in result.cases for one in case.findings}.values()
    crashes = [frame for one in examined.cases[:1] if one.failure for frame in one.failure.frames]
    lines = list(dict.fromkeys(line for one in findings for line in one.lines))[:SHOWN]
    lines = lines or crashes[-1:]
    changes = (change for one in outcomes for change in one.changes)
    causes = (one for one in changes if one.kind and one.kind not in wording.WITHOUT_A_CAUSE)
    blamed = [[files.locate(one.file, n) for n in one.lines] for one in causes]
    fixed = result.fix and patched(files, (hunk for one in outcomes for hunk in one.hunks))
    row = {
        "passes": all(case.status == "passed" for case in result.cases),
        "findings": bool(findings),
        "line": example.has_a_bug_in(lines),
        "stray": not all(map(example.has_a_bug_in, blamed)),
        "fix": bool(fixed),
        "false fix": bool(fixed)
        and any(one.result.falls_short for one in grade(example.assignment, fixed, memory).cases),
        "seconds": seconds,
    }
    marks = " ".join(key for key, value in row.items() if value is True and key != "findings")
    tried = sum(one.candidates for one in outcomes)
    problems = " ".join(one.problem for one in outcomes)
    print(f"{example.name:52} {marks:16} {tried:4} edits {seconds:5.2f} s {problems}", flush=True)
    if show and (findings or result.fix):
        print("".join(f"    {one.message} {one.about_lines}\n" for one in findings), end="")
        changed = (one for one in (result.fix or "").splitlines()[2:] if one[:1] in "+-")
        print("".join(f"    {one}\n" for one in changed), end="")
    return row


def report(name, right, wrong):
    def share(key):
        return f"{(count := sum(row[key] for row in wrong))} ({count / len(wrong):.0%})"

    print(f"\n{name}: {len(wrong)} buggy programs and {len(right)} right ones")
    if wrong:
        times = [row["seconds"] for row in wrong]
        print(f"  a faulty line is among at most {SHOWN} shown: {share('line')}")
        print(f"  a proved fix: {share('fix')}")
        print(f"  a fix that fails on the hidden cases: {share('false fix')}")
        print(f"  a cause that is stated for a line with no labelled bug: {share('stray')}")
        print(f"  full marks in spite of the bug: {share('passes')}")
        median, mean = statistics.median(times), statistics.fmean(times)
        print(f"  added CPU: median {median:.2f} s, mean {mean:.2f} s, most {max(times):.2f} s")
    if right:
        wronged = sum(row["findings"] or row["fix"] or not row["passes"] for row in right)
        print(f"  right programs with a finding, a fix or lost points: {wronged}")
        print(f"  added CPU time for a right one: at most {max(r['seconds'] for r in right):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--only", nargs="+", default=[""], help="words in the programs' names")
    parser.add_argument("--show", action="store_true", help="print the sentences and the fixes")
    parser.add_argument("--buggy", action="store_true", help="leave out the right programs")
    options = parser.parse_args()
    gc.set_threshold(50_000)  # As the command does.
    for name in options.sets or sorted(path.name for path in SETS.iterdir() if path.is_dir()):
        right, wrong = [], []
        with tempfile.TemporaryDirectory() as scratch:
            for example in examples(SETS / name, Path(scratch)):
                is_chosen = any(word in example.name for word in options.only)
                if is_chosen and (example.faulty or not options.buggy):
                    (wrong if example.faulty else right).append(measure(example, options.show))
        report(name, right, wrong)


if __name__ == "__main__":
    main()
