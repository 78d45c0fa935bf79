"""An invented class of 120 with teams, late work, namesakes, absentees and a stray file."""

import csv
import itertools

DEADLINE = """
[deadline]
due = "2027-03-14 23:59"
timezone = "Europe/Prague"
percent_per_day = 10
"""
HARD_NAMES = [
    *("Łukasz Wójcik", "Søren Dahl", "Ana Đukić", "Emre Yıldız", "Lena Weiß", "Pat O’Brien"),  # noqa: RUF001
    *("Jan Novák", "Jan Novák", "Kate Slater"),
]
_GIVEN = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kit", "Mia"]
_FAMILY = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]
NAMES = [*HARD_NAMES, *map(" ".join, itertools.product(_GIVEN, _FAMILY))][:120]
LOGINS = [f"s{number:03}" for number in range(120)]
TEAMS = {LOGINS[n]: f"Team {(n - 87) // 3}" for n in range(90, 114)}
MISSING = LOGINS[114:]
AUTHORS = LOGINS[:90] + LOGINS[90:114:3]
"""Whose names the hand-ins have."""
LATE = AUTHORS[9:90:9]


def write_course(folder, sources, entry):
    """Deal the sources out in turn. Returns the arguments of `grade` after the assignment."""
    for login, source in zip(AUTHORS, itertools.cycle(sources)):
        (folder / "class" / login).mkdir(parents=True)
        (folder / "class" / login / entry).write_text(source, encoding="utf-8")
    (folder / "class" / "report.pdf").write_text("A report with no name on it")
    rows = [("login", "name", "email", "team", "submitted")]
    for login, name in zip(LOGINS, NAMES, strict=True):
        time = "2027-03-16 09:30" if login in LATE else "2027-03-14 18:05" * (login in AUTHORS)
        rows.append((login, name, f"{login}@example.edu", TEAMS.get(login, ""), time))
    with open(folder / "roster.csv", "w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows(rows)
    return folder / "class", "--out", folder / "out", "--roster", folder / "roster.csv"
