"""Runs the commands in this process, with a stand-in for the sandbox, so that a grading takes
milliseconds. A submission is a line such as `quality = 0.8`, and that is what it achieves."""

import csv
import re

from click.testing import CliRunner
from harness import SECRET, results, small_assignment, write

from grader.cli import main
from grader.core.records import Finding, Line, Record
from grader.grading import searching, task
from grader.repair.outcome import Outcome
from grader.sandbox.host import Protection

DEADLINE = '[deadline]\ndue = "2027-03-14 23:59"\ntimezone = "UTC"\npercent_per_day = 10\n'


def work(quality, author=""):
    return f"quality = {quality}\n# {author}\n"


def _run(one):
    """A line `# mistake: CODE` gives a finding on that line, and `# flag: CODE` one for staff."""
    source = one.files.contents[one.part.file].decode()
    findings = [
        Finding(
            code=found[2],
            message=f"Your code makes the mistake {found[2]}.",
            lines=(Line(file=one.part.file, line=number),),
            staff_only=found[1] == "flag",
        )
        for number, line in enumerate(source.splitlines(), 1)
        if (found := re.search(r"# (mistake|flag): (\S+)", line))
    ]
    data = {"policy": [2] * 11, "visits": [5] * 11, "curve": [[10, -1.0], [90, 0.5]]}
    quality = float(re.match(r"quality = (\S+)", source)[1])
    return Record(quality=quality, data=data, findings=findings)


def no_sandbox(monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", SECRET)
    monkeypatch.setattr(task, "warm_up", lambda *_: None)
    monkeypatch.setattr(task, "inspect", lambda _: Protection())
    monkeypatch.setattr(task, "run", _run)


def limit_searches(monkeypatch, most):
    """After so many, a search for a fix finds nothing at once."""
    searches = iter([searching.run] * most)
    monkeypatch.setattr(searching, "run", lambda one: next(searches, _no_fix)(one))


def keep_the_sandbox(monkeypatch):
    """The next command in this process need not start another of the same kind. One job only."""
    monkeypatch.setattr(task, "shut_down", lambda: None)


def _no_fix(search):
    return Outcome().as_record()


def command(*arguments, expect=0, confined=False):
    """What it printed, on one line."""
    if arguments[0] in ("grade", "regrade", "remove"):
        arguments += ("--jobs", 1) if confined else ("--jobs", 1, "--unconfined")
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert expect is None or done.exit_code == expect, done.output
    return " ".join(done.output.split())


class Course:
    """An assignment worth one point, and its output folder."""

    def __init__(self, folder, **settings):
        self.folder, self.out = folder, folder / "out"
        self.assignment = small_assignment(folder / "maze", **settings)

    def hand_in(self, where, qualities):
        files = {f"{name}/rl_agent.py": work(one, name) for name, one in qualities.items()}
        return write(self.folder / where, files)

    def sheet(self, name, *rows):
        return write(self.folder, {name: "".join(f"{row}\n" for row in rows)}) / name

    def grade(self, submissions, *options, expect=0):
        arguments = self.assignment, submissions, "--out", self.out, *options
        return command("grade", *arguments, expect=expect)

    def regrade(self, *options, expect=0):
        return command("regrade", self.out, *options, expect=expect)

    def edit(self, old, new):
        path = self.assignment / "assignment.toml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def scores(self):
        return {student: one["score"] for student, one in results(self.out).items()}

    def rows(self, name):
        with open(self.out / name, encoding="utf-8-sig", newline="") as sheet:
            return list(csv.DictReader(sheet))

    def causes(self):
        return {row["id"]: row["cause"] for row in self.rows("changes.csv")}

    def published(self):
        """The bytes of all that people read."""
        patterns = ("*.html", "*/*.html", "grades.csv", "*changes.csv", "results.json")
        paths = (path for pattern in patterns for path in self.out.glob(pattern))
        return {path: path.read_bytes() for path in paths if not path.parent.name.startswith(".")}
