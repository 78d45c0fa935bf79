"""The processor time of each command, on small and large inputs. Needs the `similarity` extra.

python benchmarks/commands.py [assignments] [mazes] [courses]
"""

import random
import sys
import tempfile
from pathlib import Path

from timing import both_times, command, shown

from grader.assignment.loading import SHIPPED, shipped_names
from reference.generate import generate_maze

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import downloads

SYSTEMS = ("canvas", "moodle")


def timed(*arguments, **options):
    return shown(both_times(lambda: command("grader", *arguments, **options))[1])


def table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def assignments(scratch):
    def row(name):
        folder = SHIPPED / name
        examples = len(list((folder / "examples").glob("[a-z]*")))
        return (
            f"`{name}`",
            timed("check", name, folder / "solution"),
            timed("handout", name, "--out", scratch / f"handout-{name}"),
            f"{timed('grade', name, folder / 'examples', '--out', scratch / name)} for {examples}",
        )

    header = "Assignment", "`check`", "`handout`", "`grade` its examples"
    table(header, map(row, shipped_names()))


def mazes(scratch):
    def row(side):
        maze = generate_maze(side, side, random.Random(side), dangers=side // 3)
        case = f'[[maze]]\nname = "m"\nlayout = """\n{maze}"""\n'
        case += "slip = { forward = 0.8, left = 0.1, right = 0.1 }\nrewards.step = -0.002\n"
        times = []
        for name in ("kui-rl", "q-learning", "kui-mdp"):
            (scratch / "assignment.toml").write_text(f'title = "T"\ninterface = "{name}"\n{case}')
            solution = SHIPPED / name / "solution"
            times.append(timed("check", scratch, solution, "--out", scratch / "out", expect=(0, 1)))
        return f"{side}x{side}", *times

    table(
        ("`check --out`, one maze", "`kui-rl`", "`q-learning`", "`kui-mdp`"),
        map(row, (10, 30, 100)),
    )


def courses(scratch):
    sizes = (30, 1000)
    columns = [dict(course(scratch / str(size), size)) for size in sizes]
    rows = ((what, *(column[what] for column in columns)) for what in columns[0])
    table(("Command", *(f"{size:,} students" for size in sizes)), rows)


def course(folder, size):
    """The downloads hold one program, so that importing and pages are timed, and not runs."""
    folder.mkdir()
    source = (SHIPPED / "kui-rl/solution/rl_agent.py").read_text(encoding="utf-8")
    uploads = [downloads.Upload(number, {"rl_agent.py": source}) for number in range(size)]
    (folder / "gradebook.csv").write_text(downloads.canvas_gradebook(uploads, points=5), "utf-8")
    (folder / "worksheet.csv").write_text(downloads.moodle_worksheet(uploads, points=5), "utf-8")
    for system in SYSTEMS:
        downloads.write(folder / f"{system}.zip", getattr(downloads, system)(uploads))
        grade = "grade", "kui-rl", f"{system}.zip", "--out", system
        yield f"`grade`, {system.title()} download", timed(*grade, cwd=folder)
    for what, *arguments in (
        ("canvas", "canvas", "--gradebook", "gradebook.csv", "--column", "Maze"),
        ("moodle", "moodle", "--worksheet", "worksheet.csv"),
        ("mail", "moodle", "--roster", "worksheet.csv"),
        ("junit", "canvas"),
    ):
        yield f"`export {what}`", timed("export", what, *arguments, cwd=folder)
    yield "`explain`", timed("explain", "moodle", "Student One", cwd=folder)
    downloads.write(folder / "class", {f"s{n}.py": shuffled(source, n) for n in range(size)})
    yield "`similarity`", timed("similarity", "kui-rl", "class", "--out", "alike", cwd=folder)


def shuffled(source, seed):
    """As long as the solution, and alike to another only in places."""
    lines = source.splitlines()
    return "\n".join(random.Random(seed).sample(lines, len(lines)))


if __name__ == "__main__":
    groups = {"assignments": assignments, "mazes": mazes, "courses": courses}
    for group in sys.argv[1:] or groups:
        with tempfile.TemporaryDirectory() as name:
            groups[group](Path(name))
