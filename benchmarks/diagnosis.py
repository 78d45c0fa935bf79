"""Measures how often right learners get full marks, and how often a wrong one's bug is named.

    python benchmarks/diagnosis.py [--seeds 20] [--only WORD]

Each graded run is one hidden case of a shipped assignment, in the real sandbox. Each seed is
another secret, and so another maze, other probes and other luck.
"""

import argparse
import functools
from collections import Counter

from right_learners import UNUSUAL
from wrong_learners import WRONG

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.findings.naming import SEVERAL, UNKNOWN
from grader.grading import scoring, task
from grader.intake.files import Files

_load = functools.cache(load)


@functools.cache
def hidden_case(interface, seed):
    assignment = _load(interface)
    tables = [table for table in assignment.config.maze if table.hidden]
    return Cases(assignment, b"benchmark %d" % seed).build(tables[seed % len(tables)])


def grade(interface, source, case):
    """The case's result."""
    assignment, files = _load(interface), Files("agent.py", {"agent.py": source.encode()})
    record = task.run(task.Task(assignment, case, files, 0, must_confine=False))
    return scoring.score_case(assignment, case, [record]).result


def outcome(interface, source, seed):
    """The status and the findings' codes."""
    result = grade(interface, source, hidden_case(interface, seed))
    return result.status, tuple(finding.code for finding in result.findings)


def measure_right(seeds, only):
    runs = clean = 0
    for interface, styles in UNUSUAL.items():
        for style, source in styles.items():
            if only in f"{interface} {style}":
                seen = Counter(outcome(interface, source, seed) for seed in range(seeds))
                runs, clean = runs + seeds, clean + seen.pop(("passed", ()), 0)
                if seen:
                    print(f"  {interface}, {style}: {dict(seen)}", flush=True)
    print(f"Right learners with full marks and no finding: {clean} of {runs} runs")


def measure_wrong(seeds, only):
    totals, worst = Counter(), seeds
    for interface, bugs in WRONG.items():
        for code, sources in bugs.items():
            for style, source in enumerate(sources if only in f"{interface} {code}" else ()):
                seen = [outcome(interface, source, seed) for seed in range(seeds)]
                others = Counter(one for one in seen if one[0] == "passed" or one[1] != (code,))
                worst = min(worst, seeds - others.total())
                totals.update(
                    runs=seeds,
                    lost=sum(status in ("partial", "failed") for status, _ in seen),
                    named=seeds - others.total(),
                    misnamed=sum(bool({*codes} - {code, SEVERAL, UNKNOWN}) for _, codes in seen),
                )
                if others:
                    print(f"  {interface}, {code}, style {style + 1}: {dict(others)}", flush=True)
    print(f"Wrong learners that lost points: {totals['lost']} of {totals['runs']} runs")
    print(f"Given their bug's name alone: {totals['named']}; another name: {totals['misnamed']}")
    print(f"The bug and style named least often: {worst} of {seeds} seeds")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20, help="for each bug and style")
    parser.add_argument("--right-seeds", type=int, default=25, help="for each right learner")
    parser.add_argument(
        "--only", default="", help="a part of an interface's, style's or bug's name"
    )
    options = parser.parse_args()
    measure_right(options.right_seeds, options.only)
    measure_wrong(options.seeds, options.only)


if __name__ == "__main__":
    main()
