"""Measures how often right homework loses a point or is given a finding.

    python benchmarks/right_work.py [--seeds 75] [--only WORD]

It grades a right learner for each algorithm, and the right hand-in of each course in tests/courses.
A run is one part on one case. Each seed gives other probes, other luck and other generated mazes.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import homework
from scipy.stats import beta

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.seeds import derive
from grader.grading import scoring, task

COURSES = Path(__file__).resolve().parents[1] / "tests" / "courses"


def folders(scratch):
    for algorithm, source in homework.RIGHT.items():
        files = homework.assignment_files(algorithm) | {"hand-ins/right/agent.py": source}
        for name, text in files.items():
            (scratch / algorithm / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / algorithm / name).write_text(text)
        yield scratch / algorithm
    yield from sorted(path.parent for path in COURSES.glob("*/assignment.toml"))


def outcomes(folder, seeds):
    assignment = load(str(folder))
    files = materials.submission(assignment, folder / "hand-ins" / "right")
    for seed in range(seeds):
        cases = Cases(assignment, b"benchmark %d" % seed).all()
        for part in assignment.parts:
            own = [case for case in cases if assignment.part_of(case) is part]
            case = own[seed % len(own)]
            case = replace(case, seed=derive(case.seed, "benchmark", seed))
            trial = task.trial_for(task.Task(assignment, case, files, 0, must_confine=False))
            record = part.interface.measure(case, replace(trial, fresh=seed))
            result = scoring.score_case(assignment, case, [record]).result
            codes = [finding.code for finding in result.findings]
            is_clean = result.status == "passed" and not codes
            yield "" if is_clean else f"seed {seed}, {case.label}: {result.status} {codes}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=75)
    parser.add_argument("--only", default="", help="a part of an algorithm's or a course's name")
    options, runs, wronged = parser.parse_args(), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder in folders(Path(scratch)):
            if options.only in folder.name:
                seen = Counter(outcomes(folder, options.seeds))
                runs, clean = runs + seen.total(), seen.pop("", 0)
                wronged += seen.total()
                print(f"{folder.name}: {clean} runs were clean", *seen, sep="\n  ", flush=True)
    bound = beta.ppf(0.95, wronged + 1, runs - wronged)
    print(f"Wronged in {wronged} of {runs} runs: below 1 in {1 / bound:,.0f}, with 95% confidence")


if __name__ == "__main__":
    main()
