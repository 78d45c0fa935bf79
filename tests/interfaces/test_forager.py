import edits
import pytest

from grader.core.errors import UsageError

NAME = "forager"
DOWN, RIGHTWARD = "abs(rabbit[0] - grass[0])", "abs(rabbit[1] - grass[1])"
DISTANCE = f"max({DOWN}, {RIGHTWARD})"
FOLD = "values[state] += (worth - values[state]) / visits[state]"
BEST = "[m for m in range(9) if values[results[m]] == best]"
NEAREST = "[m for m in range(9) if results[m] == min(results)]"
IN_A_LIST = {"defaultdict(float), defaultdict(int)": "[0.0] * env.size, [0] * env.size"}
BIRTH = "        (rabbit, grass), _ = env.reset()\n"
FLUSH = """\
        for start in range(1 - memory, 0):
            state, worth = states[start], sum(decay**k * c for k, c in enumerate(changes[start:]))
            visits[state] += 1
            values[state] += (worth - values[state]) / visits[state]
    return values"""

RIGHT = {
    "is watched afterwards": {"return values": "env.reset(); env.step(0); return values"},
    "reports its progress": {
        "for _ in range(lives):": "for n in range(lives):\n        n % (lives // 10)"
    },
    "textbook": {},
    "is watched now and then": {BIRTH: "        env.reset(), env.step(0)\n" + BIRTH},
    "other labels": {DISTANCE: f"10 - {DISTANCE} / 2"},
    "negative indices": IN_A_LIST | {DISTANCE: f"-{DISTANCE}"},
    "totals": {
        "    for _ in range(lives)": "    totals = defaultdict(float)\n    for _ in range(lives)",
        FOLD: "totals[state] += worth; values[state] = totals[state] / visits[state]",
    },
    "ties among cells": {
        BEST: f"list({{env.destination(rabbit, move): move for move in {BEST}}}.values())"
    },
}
COMPRESSING = {
    "manhattan-distance": {DISTANCE: f"{DOWN} + {RIGHTWARD}"},
    "euclidean-distance": {DISTANCE: f"({DOWN} ** 2 + {RIGHTWARD} ** 2) ** 0.5"},
    "shorter-axis": {"return max(": "return min("},
    "signed-distance": {"abs(": "("},
    "one-axis-only": {DISTANCE: DOWN},
    "unknown-mistake": {DISTANCE: f"min(2, {DISTANCE})"},
}
WRONG = {
    "state-before-the-move": {"append(results[move])": "append(results[4])"},
    "state-after-regrowth": {"append(results[move])": "append(compress(rabbit, grass))"},
    "own-change-skipped": {">= memory": "> memory", "states[-memory]": "states[-memory - 1]"},
    "energy-instead-of-change": {"append(change)": "append(env.energy)"},
    "weights-reversed": {"changes[-memory:]": "changes[-memory:][::-1]"},
    "weights-normalised": {"(worth -": "(worth / sum(decay**k for k in range(memory)) -"},
    "first-change-decayed": {"decay**k": "decay ** (k + 1)"},
    "no-decay": {"decay**k * c": "c"},
    "wrong-decay": {"decay**k": "0.5**k"},
    "wrong-memory": {"    values, visits": "    memory = 4\n    values, visits"},
    "never-updated": {FOLD: "pass"},
    "sum-instead-of-average": {FOLD: "values[state] += worth"},
    "latest-visit-only": {FOLD: "values[state] = worth"},
    "average-of-two": {"/ visits[state]": "/ 2"},
    "unfinished-visits-counted": {"    return values": FLUSH},
    "memory-spans-lives": {
        "states, changes, terminated, truncated = [], [], ": "terminated, truncated = ",
        "    values, visits": "    states, changes = [], []\n    values, visits",
    },
    "values-reset-each-life": {BIRTH: BIRTH + "        values.clear(), visits.clear()\n"},
    "wrong-episode-count": {"range(lives)": "range(lives + 1)"},
    "steps-past-the-end": {"not (terminated or truncated)": "len(changes) < 61"},
}
CHOOSING = {
    "values-ignored": {BEST: NEAREST},
    "worst-move-taken": {"best = max(": "best = min("},
    "not-greedy": {"== best]": "== best or random.random() < 0.05]"},
    "ties-not-random": {f"random.choice({BEST})": f"{BEST}[-1]"},
}


def lost(view):
    return [name for name, credit in edits.credits(view).items() if not credit]


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_rabbit_earns_everything(style):
    view = edits.graded_textbook(NAME, "long-memory", RIGHT[style])
    assert (view.result.points, edits.codes(view)) == (1, [])


@pytest.mark.parametrize("code", COMPRESSING)
def test_a_wrong_compression_does_not_cost_the_learner(code):
    view = edits.graded_textbook(NAME, "lecture", COMPRESSING[code])
    assert edits.codes(view) == [code]
    assert lost(view) in (["compression"], ["compression", "foraging"])
    assert edits.evidence(view)["Expected"] != edits.evidence(view)["Yours"]


@pytest.mark.parametrize("code", WRONG)
def test_a_mistake_is_named_and_loses_the_update(code):
    view = edits.graded_textbook(NAME, "small", WRONG[code])
    assert edits.codes(view) == [code] and "update" in lost(view)
    assert "choice" not in lost(view) or code == "never-updated"
    if code not in ("wrong-episode-count", "steps-past-the-end"):
        assert edits.evidence(view)["Expected"] != edits.evidence(view)["Yours"]


@pytest.mark.parametrize("code", CHOOSING)
def test_wrong_choices_keep_the_update(code):
    view = edits.graded_textbook(NAME, "lean", CHOOSING[code])
    assert edits.codes(view) == [code] and lost(view)[0] == "choice"


def test_two_mistakes_at_once_are_both_named():
    view = edits.graded_textbook(NAME, "small", WRONG["wrong-memory"] | WRONG["average-of-two"])
    assert edits.codes(view) == ["average-of-two", "wrong-memory"]
    assert view.result.findings[1].detail.startswith("You count 4 changes, but `memory` was")


UNNAMED = {"(worth -": "(1.01 * worth -"}


def test_a_mistake_costs_the_same_with_or_without_a_name():
    named, unnamed = (
        edits.graded_textbook(NAME, "lean", one) for one in (WRONG["first-change-decayed"], UNNAMED)
    )
    assert edits.codes(unnamed) == ["unknown-mistake"]
    assert lost(named) == lost(unnamed) == ["update"]
    assert named.result.points == unnamed.result.points


@pytest.mark.parametrize("code", CHOOSING)
def test_wrong_choices_are_found_behind_wrong_values(code):
    view = edits.graded_textbook(NAME, "lean", CHOOSING[code] | UNNAMED)
    assert lost(view)[:2] == ["update", "choice"]
    assert edits.codes(view)[1] == code.replace("worst-move-taken", "not-greedy")


def test_acting_on_guessed_values_earns_only_the_compression():
    changes = {FOLD: "pass", "defaultdict(float), ": "[9, 8, 7, 6, 5], "}
    view = edits.graded_textbook(NAME, "hungry", changes)
    assert lost(view) == ["update", "choice", "foraging"]
    assert "energy-changes-ignored" in edits.codes(view)


@pytest.mark.parametrize("case", ["long-memory", "lean", "hungry"])
@pytest.mark.parametrize("moves", [NEAREST, "range(9)"], ids=["straight", "random"])
def test_values_that_are_never_consulted_earn_a_quarter(moves, case):
    view = edits.graded_textbook(NAME, case, {BEST: moves})
    assert lost(view) == ["choice", "foraging"] and view.result.points == pytest.approx(0.25)


def test_a_rabbit_that_looks_right_on_good_grass_is_caught_on_sour():
    changes = {BEST: f"{NEAREST} if env.energy > 100 else {BEST}"}
    view = edits.graded_textbook(NAME, "lecture", changes)
    assert lost(view) == ["choice", "foraging"]
    assert "grass costs energy" in view.result.findings[0].subject


@pytest.mark.parametrize(
    ("state", "code"),
    [
        ("0", "one-state-only"),
        ("grass[0]", "unknown-mistake"),
        ("int(rabbit == grass == (0, 0))", "unknown-mistake"),
    ],
)
def test_a_compression_that_leaves_nothing_to_choose_earns_nothing(state, code):
    view = edits.graded_textbook(NAME, "lean", {DISTANCE: state})
    assert (view.result.points, edits.codes(view)) == (0, [code, "nothing-to-choose"])


@pytest.mark.parametrize("change", [{"abs(": "("}, {RIGHTWARD: "rabbit[1] - grass[1]"}])
def test_a_missing_abs_is_the_only_finding_with_a_list_of_values(change):
    view = edits.graded_textbook(NAME, "lecture", IN_A_LIST | change)
    assert (edits.codes(view), edits.credits(view)["update"]) == (["signed-distance"], 1)


@pytest.mark.parametrize("code", ["manhattan-distance", "euclidean-distance"])
def test_a_compression_that_crashes_the_learner_is_still_named(code):
    view = edits.graded_textbook(NAME, "lecture", IN_A_LIST | COMPRESSING[code])
    assert (view.result.status, edits.codes(view)) == ("error", [code])


def test_a_hard_coded_bite_shows_on_a_public_case():
    changes = {"append(change)": "append(2 if change > 0 else change)"}
    assert "update" in lost(edits.graded_textbook(NAME, "small", changes))


def test_an_unknown_mistake_shows_the_first_visit_that_counts():
    view = edits.graded_textbook(NAME, "lecture", {"(worth -": "(worth + 1 -"})
    rows = edits.evidence(view)
    assert (
        edits.codes(view) == ["unknown-mistake"]
        and rows["Your values are wrong after"] == "4 steps"
    )
    assert float(rows["Yours"]) == pytest.approx(float(rows["Expected value"]) + 1)


def test_guessed_values_forage_well_and_earn_only_the_compression():
    view = edits.graded_textbook(NAME, "lean", {"return values": "return [4, 3, 2, 1]"})
    assert (view.result.quality, lost(view)) == (1, ["update", "choice", "foraging"])


def test_the_report_compares_three_rabbits():
    theirs, memoryless, best = edits.graded_textbook(NAME, "lecture", {}).figures[0].series
    assert theirs.y == pytest.approx(best.y, abs=1e-3)
    assert memoryless.y[0] == 5 and memoryless.y[-1] < 0.1 and best.y[-1] > 60


@pytest.mark.parametrize(
    "changes",
    [
        {"return values": "return [float('nan')] * 4"},
        {"return values": "return [1e308, -1e308, 1e308, -1e308]"},
        {"return values": "return [0.0]"},
        {"return values": "return None"},
        {DISTANCE: "(rabbit, grass)"},
    ],
)
def test_a_senseless_answer_earns_nothing_for_learning(changes):
    view = edits.graded_textbook(NAME, "small", changes)
    assert view.result.status in ("partial", "invalid")
    assert lost(view)[-3:] == ["update", "choice", "foraging"]
    edits.assert_curves_are_finite(view)


@pytest.mark.parametrize(
    ("parameters", "cause"), [("grass = 3", "1 to 4 times bite"), ("energy = 1", "can starve")]
)
def test_a_pointless_case_is_refused(tmp_path, parameters, cause):
    with pytest.raises(UsageError, match=cause):
        edits.with_parameters(tmp_path, NAME, parameters)
