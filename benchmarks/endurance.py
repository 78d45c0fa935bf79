"""Grades a class while killing the grader at random, and compares with an undisturbed run.

python benchmarks/endurance.py [--students 300] [--kills 20]
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from processes import descendants, is_alive, usage, wait_until

from grader.batch.publishing import NEXT

ASSIGNMENT = """
title = "Endurance"
interface = "kui-rl"
limits = { seconds = 1, memory_mb = 128 }

[[maze]]
name = "classic"
layout = "...G\\n.#.D\\nS..."
slip = { forward = 0.8, left = 0.1, right = 0.1 }

[[maze]]
name = "drawn"
hidden = true
generate = { height = 5, width = 5 }
slip = { forward = 0.8, left = 0.1, right = 0.1 }
"""

LEARNER = """
import os, random, time  # student {number}

def learn_policy(env):
    q = {{tuple(cell[:2]): [0.0] * 4 for cell in env.get_all_states()}}
    end = time.time() + {seconds}
    while time.time() < end:
        cell, done = env.reset()[:2], False
        while not done and time.time() < end:
            row = q[cell]
            action = random.randrange(4) if random.random() < 0.2 else row.index(max(row))
            seen, reward, done, _ = env.step(action)
            cell = seen[:2]
            row[action] += 0.1 * (reward + (0 if done else max(q[cell])) - row[action])
    {mischief}
    return {{cell: row.index(max(row)) for cell, row in q.items()}}
"""

MISCHIEF = (
    "def (",
    "os._exit(0)",
    "kept = [bytearray(1 << 20) for _ in range(10**6)]",
    "import ctypes; ctypes.string_at(0)",
    "print('\\x1b[2J\\0' * 10**6)",
    "os.fork()",
    "open('left-behind', 'w')",
    "return {cell: float('nan') for cell in q}",
    "os.closerange(0, 64); 1 / 0",
    "learn_policy(None)",
    "import socket; socket.socket()",
    "return (f := lambda: f())()",
    "input()",
    "import threading; threading.Event().wait()",
    "while True: pass",
)


def write_class(folder, students):
    """Every fifth student is hostile or broken; the rest train for longer or shorter."""
    rng = random.Random(0)
    for number in range(students):
        mischief = MISCHIEF[number // 5 % len(MISCHIEF)] if number % 5 == 0 else ""
        seconds = round(10 ** rng.uniform(-3, -0.3), 4)
        source = LEARNER.format(number=number, seconds=seconds, mischief=mischief)
        (folder / f"student-{number:04}.py").write_text(source)


def start(folder, out):
    command = [sys.executable, "-m", "grader", "grade", folder, folder / "class", "--out", out]
    environment = os.environ | {"GRADER_SECRET": "endurance", "TMPDIR": str(folder / "tmp")}
    return subprocess.Popen([*command, "--jobs", "2"], env=environment, stdout=subprocess.DEVNULL)


def outcomes(out):
    submissions = json.loads((out / "results.json").read_bytes())["submissions"]
    return {
        one["id"]: (one["score"], [(c["status"], c["quality"], c["steps"]) for c in one["cases"]])
        for one in submissions
    }


def undisturbed(folder):
    """The samples of the parent's memory and descriptors, and the time taken."""
    began, samples = time.monotonic(), []
    with start(folder, folder / "calm") as grader:
        while grader.poll() is None:
            if (folder / "calm" / NEXT / "feedback").exists() and (sample := usage(grader.pid)):
                samples.append(sample)
            time.sleep(0.02)
    assert grader.returncode == 0
    return samples, time.monotonic() - began


def disturbed(folder, kills, seconds):
    """Returns how many kills met a running grader. Each comes after a random spell of work."""
    rng, landed = random.Random(1), 0
    for _ in range(kills):
        with start(folder, folder / "stormy") as grader:
            time.sleep(rng.uniform(0.05, 2 * seconds / (kills + 1)))
            family = descendants(grader.pid)
            grader.kill()
        landed += grader.returncode == -signal.SIGKILL
        wait_until(lambda family=family: not any(map(is_alive, family)), seconds=30)
        if (folder / "stormy" / "results.json").exists():
            outcomes(folder / "stormy")  # It is whole or absent.
    assert start(folder, folder / "stormy").wait() == 0
    return landed


def endure(folder, students, kills):
    for name in ("class", "tmp"):
        (folder / name).mkdir()
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    write_class(folder / "class", students)
    samples, seconds = undisturbed(folder)
    landed = disturbed(folder, kills, seconds)
    calm, stormy = outcomes(folder / "calm"), outcomes(folder / "stormy")
    quarter = max(1, len(samples) // 4)
    early, late = samples[:quarter], samples[-quarter:]
    return {
        "students": len(calm),
        "kills": landed,
        "different": sorted(student for student in calm if calm[student] != stormy[student]),
        "distinct outcomes": len({repr(outcome) for outcome in calm.values()}),
        "pages": len(list((folder / "stormy" / "feedback").iterdir())),
        "megabytes, first and last quarter": [
            round(median(s[0] for s in p)) for p in (early, late)
        ],
        "descriptors, first and last quarter": [median(s[1] for s in p) for p in (early, late)],
        "seconds undisturbed": round(seconds, 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--kills", type=int, default=20)
    with tempfile.TemporaryDirectory() as scratch:
        report = endure(Path(scratch), **vars(parser.parse_args()))
    for name, value in report.items():
        print(f"{name}: {value}")
    sys.exit(bool(report["different"]))
