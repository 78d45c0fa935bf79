"""Random classes under random commands, mishaps and kills, against a model of what must hold."""

import contextlib
import email.policy
import os
import random
import re
import shutil
import zipfile

import pytest
from downloads import zipped
from harness import results, write
from pretend import Course, command, no_sandbox, work

NAMES = ["ann", "anna", "ann-2", "bob", "žofie", "o'neil", "x_1_2_y", "007"]
SCORES = {0: 0, 0.8: 0.5, 1: 1}
LAYOUTS = (
    lambda name, text: {f"{name}.py": text},
    lambda name, text: {f"{name}/rl_agent.py": text},
    lambda name, text: {f"{name}.zip": zipped({"homework/rl_agent.py": text.encode()})},
)


class Killed(BaseException):
    pass


class Term:
    """`work` has each student's latest quality and file, and `overrides` what the sheet says."""

    def __init__(self, folder, seed, monkeypatch):
        self.course, self.random, self.monkeypatch = (
            Course(folder),
            random.Random(seed),
            monkeypatch,
        )
        self.work, self.removed, self.overrides, self.deliveries = {}, set(), {}, []
        rows = (f"{name},student{n}@example.edu" for n, name in enumerate(NAMES))
        self.deliver("--roster", self.course.sheet("roster.csv", "login,email", *rows))

    @property
    def present(self):
        return sorted(self.work.keys() - self.removed)

    def deliver(self, *options):
        folder, new = self.course.folder / f"delivery-{len(self.deliveries)}", {}
        for name in self.random.sample(NAMES, self.random.randint(1, 4)):
            quality = self.random.choice(list(SCORES))
            new[name] = quality, work(quality, f"<{name} in {folder.name}>")
            write(folder, self.random.choice(LAYOUTS)(name, new[name][1]))
        self.deliveries.append(folder)
        if self.work and self.random.random() < 0.5:
            self.kill(lambda: self.course.grade(folder), new)
        self.course.grade(folder, *options)
        self.accept(new)

    def accept(self, new):
        self.work |= new
        self.removed -= new.keys()

    def kill(self, run, new):
        """At one of the renames by which files are put in place."""
        countdown = iter(range(self.random.randrange(2 * len(self.present) + 26)))

        def dying(rename):
            def attempt(*arguments):
                if next(countdown, None) is None:
                    raise Killed
                return rename(*arguments)

            return attempt

        before = self.course.published()
        with self.monkeypatch.context() as patch, contextlib.suppress(Killed):
            patch.setattr(os, "replace", dying(os.replace))
            patch.setattr(os, "rename", dying(os.rename))
            run()
        visible = self.course.published()
        command("export", "mail", self.course.out)
        after = self.course.published()
        assert visible.items() <= before.items() or visible.items() <= after.items()
        if after != before:
            self.accept(new)
        self.check()

    def grade_an_earlier_delivery(self):
        self.course.grade(self.random.choice(self.deliveries))

    def remove(self):
        name = self.random.choice(self.present)
        refused = len(self.present) == 1
        command("remove", self.course.out, name, expect=2 * refused)
        self.removed |= set() if refused else {name}

    def bring_back(self):
        for name in sorted(self.removed)[:1]:
            command("remove", self.course.out, name, "--undo")
            self.removed.remove(name)

    def override(self):
        self.overrides[self.random.choice(self.present)] = self.random.choice([0.25, 0.75])
        rows = (f"{name},{score},Agreed" for name, score in self.overrides.items())
        self.course.sheet("out/adjustments.csv", "student,override,comment", *rows)
        self.course.regrade()

    def lose_the_store(self):
        (self.course.out / "runs.sqlite").unlink()
        self.course.regrade()

    def mislay_a_sheet(self):
        name = self.random.choice(["roster.csv", *["out/adjustments.csv"] * bool(self.overrides)])
        aside = shutil.move(self.course.folder / name, self.course.folder / "aside.csv")
        self.course.regrade(expect=2)
        shutil.move(aside, self.course.folder / name)

    def check(self):
        out = self.course.out
        expected = {n: self.overrides.get(n, SCORES[self.work[n][0]]) for n in self.present}
        assert self.course.scores() == expected
        assert {r["id"]: float(r["score"]) for r in self.course.rows("grades.csv")} == expected
        assert {page.stem for page in out.glob("feedback/*")} == set(expected)
        for name, result in results(out).items():
            with zipfile.ZipFile(out / "graded-files" / f"{result['digest']}.zip") as kept:
                assert kept.read("rl_agent.py").decode() == self.work[name][1]
            assert result["student"]["email"] == f"student{NAMES.index(name)}@example.edu"
        for path in out.glob("exports/mail/*.eml"):
            mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
            said = re.search(r": (\S+) of 1 point", mail.get_body(["plain"]).get_content())[1]
            assert float(said) == expected[path.stem]
            page = next(mail.iter_attachments()).get_payload(decode=True)
            assert page == (out / "feedback" / f"{path.stem}.html").read_bytes()


STEPS = [Term.deliver] * 3 + [Term.grade_an_earlier_delivery, Term.remove, Term.bring_back]
STEPS += [Term.override, Term.lose_the_store, Term.mislay_a_sheet]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GRADER_TEST_SEQUENCES", "4"))))
def test_no_hand_in_or_decision_vanishes_and_nobody_gets_anothers_files(
    tmp_path, monkeypatch, seed
):
    no_sandbox(monkeypatch)
    term = Term(tmp_path, seed, monkeypatch)
    for _ in range(10):
        term.random.choice(STEPS)(term)
        term.check()
