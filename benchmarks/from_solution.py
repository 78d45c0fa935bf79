"""How often `grader init --from` makes a fair assignment, with no editing, and how long it takes.

    python benchmarks/from_solution.py [FOLDER] [--only COURSE ...]

FOLDER has a folder for each course. In that, `hand-ins/right` and `support` make the solution, and
each other hand-in has a bug. Fair means that `init` leaves nothing open, that the result passes
`validate`, and that `grade` gives the right hand-in full marks and each of the others less.
A folder with no `hand-ins`, such as those in `benchmarks/solutions`, is the solution itself.
"""

import argparse
import json
import resource
import shutil
import tempfile
from pathlib import Path

from timing import command, start

COURSES = Path(__file__).parents[1] / "tests" / "courses"
RIGHT = "right"


def exit_code(*arguments, verbose):
    process = start("grader", *arguments)
    output, _ = process.communicate()
    if verbose:
        print(output, end="")
    return process.returncode


def as_an_instructor_has_it(course, folder):
    """The right hand-in, with the course's modules beside it."""
    if not (course / "hand-ins").is_dir():
        return course
    for source in (course / "hand-ins" / RIGHT, course / "support"):
        if source.is_dir():
            shutil.copytree(source, folder, dirs_exist_ok=True)
    return folder


def shares(assignment, students, out):
    command("grader", "grade", assignment, students, "--out", out, "--layout", "plain")
    graded = json.loads((out / "results.json").read_text(encoding="utf-8"))["submissions"]
    return {one["id"]: one["score"] / one["max_score"] for one in graded}


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(course, scratch, verbose):
    """Whether it is fair, and the cells of its row."""
    solution, made = as_an_instructor_has_it(course, scratch / "hw"), scratch / "assignment"
    before = processor_seconds()
    is_complete = not exit_code("init", made, "--from", solution, verbose=verbose)
    cells = [course.name, f"{processor_seconds() - before:.1f} s"]
    if not is_complete:
        return False, [*cells, "something is left open", "", ""]
    validates = not exit_code("validate", made, "--seeds", 2, verbose=False)
    if solution == course:
        return validates, [*cells, "passes" if validates else "fails", "", ""]
    earned = shares(made, course / "hand-ins", scratch / "out")
    right, buggy = earned.pop(RIGHT), earned.values()
    cells += ["passes" if validates else "fails", f"{right:.0%}"]
    is_fair = validates and right == 1 and max(buggy, default=0) < 1
    return is_fair, [*cells, ", ".join(f"{share:.0%}" for share in buggy)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=COURSES)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--verbose", action="store_true", help="show what `init` prints")
    options = parser.parse_args()
    names = options.only or sorted(one.name for one in options.folder.iterdir() if one.is_dir())
    print("| Course | `init`, processor time | `validate` | Right | Buggy | Fair |")
    print("|---" * 6 + "|")
    fair = 0
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            is_fair, cells = measure(options.folder / name, Path(scratch), options.verbose)
        fair += is_fair
        print(f"| {' | '.join(cells)} | {'yes' if is_fair else '**no**'} |", flush=True)
    print(f"\nFair for {fair} of {len(names)}.")


if __name__ == "__main__":
    main()
