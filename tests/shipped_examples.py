"""Asserts that a shipped assignment's examples got what its `examples.toml` says."""

import shutil
import tomllib

import tomli_w
from harness import codes, results, write
from honest_pages import assert_honest

from grader.assignment.loading import SHIPPED

# Other true symptoms of an example's bug, which show on only some of the generated mazes.
ALSO_TRUE = {
    ("kui-rl", "never-explores"): {"explored-too-little"},
    ("kui-rl", "stops-too-early"): {"never-reached-goal"},
}
CASES = {
    "approximate-q": ["robot", "new-maze"],
    "dyna-q": ["textbook", "small"],
    "exploration": ["two-goals", "small"],
    "forager": ["lecture", "lean"],
    "kui-mdp": ["classic", "small"],
    "kui-rl": ["classic", "medium"],
    "lake-and-cliff": ["lake", "large lake", "cliff again"],
    "linear-values": ["curved", "short"],
    "model-based": ["classic", "small"],
    "q-learning": ["classic", "small"],
    "sarsa": ["classic", "small"],
    "td-evaluation": ["random-walk", "medium"],
}
"""Enough of the cases, public and hidden, to show each example's bug."""


def shortened(name, folder, **limits):
    shutil.copytree(SHIPPED / name, folder)
    settings = tomllib.loads((folder / "assignment.toml").read_text(encoding="utf-8"))
    settings["maze"] = [case for case in settings["maze"] if case["name"] in CASES[name]]
    settings["limits"] = settings.get("limits", {}) | limits
    return write(folder, {"assignment.toml": tomli_w.dumps(settings)})


def expectations(name):
    return tomllib.loads((SHIPPED / name / "examples.toml").read_text(encoding="utf-8"))


def assert_as_expected(name, out, students):
    graded, expected = results(out), expectations(name)
    assert graded.keys() == set(students)
    for student, result in graded.items():
        wanted, cases = expected[student], result["cases"].values()
        found = {code for case in cases for code in codes(case)}
        found -= ALSO_TRUE.get((name, student), set())
        assert (result["score"] == result["max_score"]) == (wanted["score"] == "full"), student
        assert result["score"] == 0 or wanted["score"] != "none", student
        assert wanted.get("status") in {None, *(case["status"] for case in cases)}, student
        assert found == set(wanted.get("findings", ())), student
        assert (out / "feedback" / f"{student}.html").stat().st_size < 300_000
        for reader in ("feedback", "staff"):
            assert_honest((out / reader / f"{student}.html").read_text("utf-8"), result)
