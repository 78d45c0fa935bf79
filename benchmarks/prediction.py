"""Measures how well `grader check` predicts the grade.

    python benchmarks/prediction.py [--secrets 3] [--first 0] [--only NAME]

Each program is checked once, and graded under several secrets. Of the gradings in which it loses
over a tenth of the points, this counts those where it had passed `check`, and those where it had
passed the public cases alone. Right programs must pass.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from flawed_work import FLAWED, LEARNER
from right_learners import UNUSUAL
from wrong_learners import WRONG

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load, shipped_names
from grader.batch import checking
from grader.batch.single import Session

_TOO_SLOW = {"hangs", "slow-but-right"}


def programs(assignment, folder):
    """The name and path of each, and whether it is known to be right."""
    name, examples = assignment.name, assignment.folder / materials.EXAMPLES
    expected = materials.expectations(examples)
    for example, path in materials.examples_in(examples).items():
        if example not in _TOO_SLOW:
            yield example, path, expected[example].score == "full"
    right = UNUSUAL.get(name, {"plain": LEARNER} if name == "kui-rl" else {})
    flawed = FLAWED.get(name) or {code: one[0] for code, one in WRONG.get(name, {}).items()}
    for number, (title, source) in enumerate([*right.items(), *flawed.items()]):
        path = Path(folder, name, str(number), assignment.entries[0])
        path.parent.mkdir(parents=True)
        path.write_text(source, encoding="utf-8")
        yield title, path, number < len(right)


def passes(session, *, practise):
    """As `check` decides, but without its search for the lines to change."""
    parts = session.assignment.parts
    cases = [one for part in parts for one in checking.cases_run(session, part, practise=practise)]
    return not any(case.falls_short for case in session.examine(cases).result.cases)


def loses_over_a_tenth(session, cases):
    """It grades no more cases than it takes to tell."""
    most = sum(case.points for case in cases)
    results = (session.examine(cases[: count + 1]).result for count in range(len(cases)))
    return any(one.max_score - one.score > 0.1 * most + 1e-9 for one in results)


def measure(name, secrets, folder):
    assignment, counts = load(name), Counter()
    made = (Cases(assignment, b"prediction %d" % number).all() for number in secrets)
    gradings = [[case for case in cases if case.points] for cases in made]
    for title, path, is_right in programs(assignment, folder):
        session = Session(assignment, path)
        public, passed = passes(session, practise=False), passes(session, practise=True)
        if is_right:
            counts.update({"right": 1, "right and passed": passed})
            lost = 0
        else:
            lost = sum(loses_over_a_tenth(session, cases) for cases in gradings)
            counts.update({"lost": lost, "public": lost * public, "passed": lost * passed})
        if (lost and passed) or (is_right and not passed):
            print(f"  {name}, {title}: {f'passed, then lost {lost} times' if lost else 'failed'}")
    return counts


def report(name, counts):
    print(
        f"{name}: of {counts['lost']} gradings that lost over a tenth, {counts['passed']} had "
        f"passed check, and {counts['public']} the public cases alone. "
        f"{counts['right and passed']} of {counts['right']} right programs passed.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--secrets", type=int, default=3)
    parser.add_argument("--first", type=int, default=0, help="The number of the first secret.")
    parser.add_argument("--only", action="append", help="A shipped assignment.")
    options, total = parser.parse_args(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only or shipped_names():
            counts = measure(name, range(options.first, options.first + options.secrets), folder)
            report(name, counts)
            total.update(counts)
    report("In all", total)


if __name__ == "__main__":
    main()
