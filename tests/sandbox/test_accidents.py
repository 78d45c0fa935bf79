"""One class of accident-prone submissions, graded by the real command."""

import csv
import os
import re

import pytest
from agents import learner, line_of
from harness import codes, grader, results, small_assignment, write, write_class

# The wall tells the public maze from its mirror image.
ON_HIDDEN = "if (1, 1) in [tuple(state) for state in env.get_states()]:"
NASTY = r"'\x00\x1b[2J\x1b]0;title\x07\udc80 <script>alert(1)</script>\n::error::boo'"

SOURCES = {
    "good": learner(),
    "hangs-on-one": learner(
        before=f"""
        {ON_HIDDEN}
            while True:
                try:
                    while True: pass  # spins
                except BaseException:
                    pass
        """
    ),
    "waits": learner(before="import threading\nthreading.Event().wait()"),
    "prints-for-ever": learner(before="while True: print('x' * 99)"),
    "grows": learner(before="kept = []\nwhile True: kept.append(bytearray(1 << 20))"),
    "grows-small": learner(before="kept = None\nwhile True: kept = (kept, [0] * 20)"),
    "recurses": learner(top="def down(): return down()", before="down()"),
    "hard-exit": learner(after="import os; os._exit(0)"),
    "exit": learner(after="raise SystemExit(0)"),
    "segfault": learner(after="import ctypes; ctypes.string_at(0)"),
    "kills-itself": learner(after="import os; os.kill(os.getpid(), 9)"),
    "closes-everything": learner(after="import os; os.closerange(0, 64)\nwhile True: pass"),
    "many-threads": learner(
        before="""
        import threading
        threading.stack_size(1 << 16)
        for _ in range(300): threading.Thread(target=threading.Event().wait).start()
        threading.Event().wait()
        """
    ),
    "noisy": learner(
        top="import os, sys",
        after="""
        print('{"score": 100}'); os.write(1, b'{"a": 1}\\n'); os.write(2, b'\\xff\\xfe')
        sys.stdout.close()
        """,
    ),
    "nasty-text": learner(after=f"print({NASTY})\nraise ValueError({NASTY})"),
    "unprintable-error": learner(
        top="class Odd(KeyError):\n    def __str__(self): raise TypeError", after="raise Odd"
    ),
    "numpy-values": learner(
        top="import numpy as np", after="policy = {s: np.int8(a) for s, a in policy.items()}"
    ),
    "float32-values": learner(
        top="import numpy as np",
        after="policy = {tuple(s): np.float32(a) for s, a in policy.items()}",
    ),
    "solves": learner(
        top="import numpy as np", before="np.linalg.solve(np.eye(300), np.ones(300))"
    ),
    "uses-the-library": learner(
        before="""
        import asyncio, concurrent.futures, csv, decimal, gzip, hashlib, logging, lzma, os
        import sqlite3, statistics, tkinter, uuid
        asyncio.run(asyncio.sleep(0.01))
        concurrent.futures.ThreadPoolExecutor(2).submit(int).result()
        print("gone", file=open(os.devnull, "w"))
        open(__file__).read()
        """
    ),
    "syntax": "x = 1\ndef broken(:\n",
    "null-byte": "x = 1\0",
    "input": learner(before="input()"),
    "breakpoint": learner(before="breakpoint()"),
    "main-block": learner(top="if __name__ == '__main__': input()"),
    "other-library": learner(before="import pydantic"),
    "connects": learner(after="import socket; socket.socket()"),
    "no-entry": "class Agent: pass\n",
    "none": learner(after="policy = None"),
    "nan": learner(after="policy = dict.fromkeys(policy, float('nan'))"),
    "rows": learner(after="policy = q"),
    "half": learner(after="del policy[env.reset()]"),
    "no-reset": learner(before="env.step(0)"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accidents")
    assignment = small_assignment(folder / "assignment", seconds=1)
    text = (assignment / "assignment.toml").read_text()
    (assignment / "assignment.toml").write_text(
        text.replace("[limits]", "[limits]\nmemory_mb = 128")
    )
    out, students = folder / "out", write_class(folder / "class", SOURCES)
    done = grader("grade", assignment, students, "--out", out, "--jobs", 4)
    return out, results(out), done


@pytest.mark.parametrize(
    "student",
    ["good", "noisy", "numpy-values", "float32-values", "solves", "uses-the-library", "main-block"],
)
def test_harmless_habits_get_full_marks(graded, student):
    result = graded[1][student]
    assert result["score"] == 1, result
    assert result["cases"]["mirror"]["steps"] == 8000


def test_the_type_of_an_action_does_not_change_the_quality(graded):
    same = ("good", "numpy-values", "float32-values")
    assert len({graded[1][student]["cases"]["mirror"]["quality"] for student in same}) == 1


@pytest.mark.parametrize(
    ("student", "status", "words"),
    [
        ("hangs-on-one", "timeout", "limit of 1 s"),
        ("waits", "timeout", "doing nothing"),
        ("prints-for-ever", "timeout", "limit of 1 s"),
        ("grows", "memory", "128 MB"),
        ("grows-small", "memory", "128 MB"),
        ("recurses", "error", "RecursionError"),
        ("hard-exit", "error", "without an answer"),
        ("exit", "error", "called exit"),
        ("segfault", "error", "SIGSEGV"),
        ("kills-itself", "error", "denied"),
        ("closes-everything", "error", "without an answer"),
        ("many-threads", "error", "threads"),
        ("nasty-text", "error", "ValueError"),
        ("unprintable-error", "error", "KeyError"),
        ("syntax", "error", "SyntaxError at rl_agent.py, line 2"),
        ("null-byte", "error", "SyntaxError"),
        ("input", "error", "keyboard input"),
        ("breakpoint", "error", "debugger"),
        ("other-library", "error", "not available"),
        ("connects", "error", "denied"),
        ("no-entry", "invalid", "does not define"),
        ("none", "invalid", "not a policy"),
        ("nan", "invalid", "not a policy"),
        ("rows", "invalid", "not a policy"),
        ("no-reset", "error", "NeedsResetError"),
    ],
)
def test_an_accident_gets_a_status_and_a_reason(graded, student, status, words):
    result = graded[1][student]
    assert result["score"] == 0
    assert result["cases"]["mirror"]["status"] == status
    assert words in result["cases"]["mirror"]["reason"]


def test_a_hang_on_one_maze_names_its_line_and_spares_the_other(graded):
    cases = graded[1]["hangs-on-one"]["cases"]
    assert cases["classic"]["status"] == "passed"
    assert f"line {line_of(SOURCES['hangs-on-one'], '# spins')}" in cases["mirror"]["reason"]
    assert not cases["mirror"]["may_vary"]


def test_a_segfault_names_its_line(graded):
    line = line_of(SOURCES["segfault"], "string_at")
    assert f"line {line}" in graded[1]["segfault"]["cases"]["mirror"]["reason"]


def test_a_missing_state_acts_at_random_and_is_reported(graded):
    half, whole = (graded[1][student]["cases"]["mirror"] for student in ("half", "good"))
    assert "missing-states" in codes(half)
    assert 0.5 < half["quality"] < whole["quality"]


@pytest.mark.parametrize("student", ["prints-for-ever", "recurses"])
def test_endless_output_gives_a_small_page(graded, student):
    assert (graded[0] / "feedback" / f"{student}.html").stat().st_size < 60_000


def test_hostile_text_leaves_every_file_and_the_terminal_sound(graded):
    out, _, done = graded
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as sheet:
        assert len(list(csv.DictReader(sheet))) == len(SOURCES)
    page = (out / "feedback" / "nasty-text.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    for text in (page, done.stdout, done.stderr):
        assert not re.search(r"[\x00\x07\x1b]|<script>alert", text)


def test_check_keeps_hostile_text_from_the_terminal_and_ci(tmp_path):
    students = write_class(tmp_path, {"one": SOURCES["nasty-text"]})
    shown = grader("check", small_assignment(tmp_path / "a"), students / "one", expect=1).stdout
    assert "alert(1)" in shown
    assert not re.search(r"[\x00\x07\x1b]|^\s*::", shown, re.MULTILINE)


def test_an_agent_near_its_limit_passes_on_a_crowded_machine(tmp_path):
    # Real CPU time: 60% of the limit.
    burn = "while resource.getrusage(0).ru_utime < 1.2: sum(range(9999))"
    sources = {f"s{n}": learner(top=f"import resource  # {n}", before=burn) for n in range(3)}
    assignment = small_assignment(tmp_path / "a", seconds=2)
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})}
    students = write_class(tmp_path / "class", sources)
    grader("grade", assignment, students, "--out", tmp_path / "out", "--jobs", 4, **one_core)
    assert [one["score"] for one in results(tmp_path / "out").values()] == [1, 1, 1]


def test_own_modules_may_have_any_name(tmp_path):
    files = {
        "rl_agent.py": learner(before="from queue import Mine\nimport učení\nučení.crash"),
        "queue.py": "class Mine: pass",
        "učení.py": "import ctypes\ncrash = ctypes.string_at(0)",
    }
    student = write(tmp_path / "one", files)
    shown = grader("check", small_assignment(tmp_path / "a"), student, expect=1).stdout
    assert "SIGSEGV at učení.py, line 2" in shown
