"""Every learner is replayed by one engine, so one bug has one name wherever it can be made."""

import functools
import re
from dataclasses import replace

import edits
import harness
import homework
import pytest
from homework import RIGHT
from wrong_learners import WRONG

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError
from grader.grading.scoring import score_case

PRESETS = {
    "q-learning": "classic",
    "sarsa": "classic",
    "td-evaluation": "random-walk",
    "dyna-q": None,
    "exploration": None,
    "approximate-q": "robot",
    "linear-values": "long",
}
BUGS = {
    "no-discount": (r"reward \+ gamma \* ", "reward + "),
    "wrong-gamma": (r"reward \+ gamma \* ", "reward + 0.5 * "),
    "sign-error": (r"\+= alpha", "-= alpha"),
    "wrong-alpha": (r"\+= alpha", "+= 0.01"),
    "truncation-as-terminal": (r"if terminated else", "if terminated or truncated else"),
    "state-not-advanced": (r"state(, action)? = next_state", r"_\1 = next_state"),
    "epsilon-inverted": (r"< epsilon", "> epsilon"),
}
CANNOT_BE_MADE = {
    ("preset dyna-q", "truncation-as-terminal"),  # Its update is not told of a cut-off.
    ("preset exploration", "epsilon-inverted"),  # Its epsilon is the student's own.
}


@pytest.fixture(scope="module")
def part(tmp_path_factory):
    @functools.cache
    def made(algorithm, keys="", named=None, rules=""):
        files = homework.assignment_files(algorithm, keys, named) | {"rules.py": rules}
        assignment = load(str(harness.write(tmp_path_factory.mktemp("part"), files)))
        return assignment, Cases(assignment, harness.SECRET.encode()).all()[0]

    return made


def result_of(task, source):
    assignment, case = task
    return score_case(assignment, case, [edits.run(assignment, case, source)]).result


def assert_right(task, source):
    result = result_of(task, source)
    assert (result.status, edits.codes(result)) == ("passed", []), result.reason


def assert_named(task, source, code):
    result = result_of(task, source)
    assert edits.codes(result) == [code], result.reason
    assert result.status in ("partial", "failed")


@functools.cache
def preset(name):
    tables = load(name).config.maze
    return edits.built(name, PRESETS[name] or next(one.name for one in tables if not one.hidden))


ELSEWHERE = {(f"preset {name}", code) for name, bugs in WRONG.items() for code in bugs}
"""test_tabular_learners.py asserts the same of these."""
SOURCES = {f"preset {name}": edits.solution(name) for name in PRESETS} | RIGHT
TABLE = [
    (where, code)
    for where, source in SOURCES.items()
    for code, (old, _) in BUGS.items()
    if re.search(old, source) and (where, code) not in CANNOT_BE_MADE | ELSEWHERE
]


@pytest.mark.parametrize(("where", "code"), TABLE)
def test_a_bug_has_the_same_name_wherever_it_can_be_made(part, where, code):
    task = preset(where.split()[1]) if where.startswith("preset") else part(where)
    assert_named(task, re.sub(*BUGS[code], SOURCES[where]), code)


@pytest.mark.parametrize("algorithm", RIGHT)
def test_a_right_learner_passes_through_an_adapter(part, algorithm):
    assert_right(part(algorithm), RIGHT[algorithm])


@pytest.mark.parametrize(
    ("asked", "handed_in", "code"),
    [
        ("expected-sarsa", "q-learning", "wrong-algorithm"),
        ("expected-sarsa", "sarsa", "wrong-algorithm"),
        ("double-q", "q-learning", "wrong-algorithm"),
        ("q-learning", "double-q", "wrong-algorithm"),
        ("q-learning", "expected-sarsa", "expected-sarsa"),
        ("n-step-sarsa", "sarsa", "wrong-algorithm"),
        ("n-step-sarsa", "n-step-q", "wrong-algorithm"),
        ("sarsa-lambda", "sarsa", "wrong-algorithm"),
        ("monte-carlo", "q-learning", "wrong-algorithm"),
        ("sarsa", "monte-carlo", "wrong-algorithm"),
    ],
)
def test_one_algorithm_for_another_is_named(part, asked, handed_in, code):
    assert_named(part(asked), RIGHT[handed_in], code)


def test_a_next_value_that_stays_zero_on_a_short_probe_is_not_double_q(part):
    source = edits.edited(RIGHT["q-learning"], ("q[next_state].max()", "q.max() ** 0.5"))
    assert edits.codes(result_of(part("q-learning"), source)) == ["unknown-mistake"]


def test_a_small_slip_without_a_name_keeps_the_exploration_mark(part):
    source = edits.edited(RIGHT["q-learning"], ("reward + gamma", "reward + 0.01 + gamma"))
    result = result_of(part("q-learning"), source)
    assert edits.codes(result) == ["unknown-mistake"]
    assert (edits.credits(result)["update"], edits.credits(result)["exploration"]) == (0, 1)


def test_a_check_without_weight_says_nothing(part):
    source = re.sub(*BUGS["epsilon-inverted"], RIGHT["q-learning"])
    assert_right(part("q-learning", "weights = { exploration = 0, result = 0 }"), source)


def test_a_start_state_that_is_not_read_is_named(part):
    changes = (
        ("state, _ = env.reset()", "env.reset()"),
        ("    other,", "    state = env.reset()[0]\n    other,"),
    )
    assert_named(
        part("q-learning"), edits.edited(RIGHT["q-learning"], *changes), "reset-state-ignored"
    )


TESTS = """
def try_out(env, q):
    state, _ = env.reset()
    for _ in range(30):
        state, _, terminated, truncated, _ = env.step(int(np.argmax(q[state])))
        if terminated or truncated:
            break
"""
TRIED_OUT = "        for _ in range(3 * (episode % 7 == 2)):\n            try_out(env, q)\n"


def _with_tests(algorithm, *changes):
    starts = "        state, _ = env"
    return edits.edited(RIGHT[algorithm], (starts, TRIED_OUT + starts), *changes) + TESTS


@pytest.mark.parametrize("algorithm", ["sarsa", "double-q", "dyna-q"])
def test_test_episodes_in_the_middle_of_training_do_no_harm(part, algorithm):
    assert_right(part(algorithm), _with_tests(algorithm))


def test_further_episodes_do_not_pass_for_planning(part):
    changes = ("k=more", "k=0"), ("range(episodes)", "range(episodes + more)")
    assert_named(part("dyna-q"), edits.edited(RIGHT["dyna-q"], *changes), "no-planning")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (("reward + gamma * ", "reward + "), "no-discount"),
        (("+= alpha", "+= (episode != 5) * alpha"), "unknown-mistake"),
        (("range(episodes)", "range(episodes - 1)"), "wrong-episode-count"),
    ],
)
def test_test_episodes_hide_no_mistake(part, change, code):
    assert_named(part("q-learning"), _with_tests("q-learning", change), code)


DECAY = 'schedules = { epsilon = "max(0.05, epsilon * 0.99 ** episode)" }'
BEFORE, EACH_STEP = "        state, _ = env", "            done = terminated"
AFTER = "    return q"


def _decaying(algorithm, where, indent):
    line = f"{' ' * indent}epsilon = max(0.05, epsilon * 0.99)\n"
    return edits.edited(RIGHT[algorithm], (where, line + where))


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa"])
@pytest.mark.parametrize("where", [BEFORE, AFTER], ids=["before", "after"])
def test_decaying_before_or_after_an_episode_is_equally_right(part, algorithm, where):
    assert_right(part(algorithm, DECAY), _decaying(algorithm, where, 8))


def test_a_schedule_that_is_not_followed_is_named(part):
    task = part("q-learning", DECAY)
    assert_named(task, RIGHT["q-learning"], "epsilon-never-decays")
    assert_named(task, _decaying("q-learning", EACH_STEP, 12), "epsilon-decays-every-step")


def test_alpha_can_follow_the_visits(part):
    counted = ("q[state, action] +=", "other[state, action] += 1; q[state, action] +=")
    source = edits.edited(RIGHT["q-learning"], counted, ("alpha * ", "1 / other[state, action] * "))
    task = part("q-learning", 'schedules = { alpha = "1 / visits" }')
    assert_right(task, source)
    assert_named(task, RIGHT["q-learning"], "wrong-alpha")


@pytest.mark.parametrize("algorithm", ["q-learning", "expected-sarsa"])
def test_a_free_epsilon_must_explore_and_then_exploit(part, algorithm):
    task = part(algorithm, 'schedules = { epsilon = "free" }')

    def with_epsilon(formula):
        return edits.edited(RIGHT[algorithm], (BEFORE, f"        epsilon = {formula}\n{BEFORE}"))

    assert_right(task, with_epsilon("1 / (episode + 1)"))
    assert "no-exploration" in edits.codes(result_of(task, with_epsilon("0")))
    assert "never-exploits" in edits.codes(result_of(task, with_epsilon("1")))


def test_a_table_starts_where_the_part_says(part):
    optimistic = edits.edited(RIGHT["q-learning"], ("q = np.zeros", "q = 5 + np.zeros"))
    at_random = edits.edited(RIGHT["q-learning"], ("q = np.zeros", "q = np.random.random"))
    task = part("q-learning", "initial_value = 5.0")
    assert_right(task, optimistic)
    assert_right(part("q-learning", 'initial_value = "free"'), at_random)
    assert_named(task, RIGHT["q-learning"], "nonzero-start")
    unmasked = edits.edited(optimistic, ("reward if terminated else ", ""))
    assert_named(task, unmasked, "bootstraps-past-the-end")


def test_a_variant_is_right_unless_the_part_chooses_another(part):
    replacing = edits.edited(RIGHT["sarsa-lambda"], ("action] += 1", "action] = 1"))
    assert_right(part("sarsa-lambda"), replacing)
    chosen = part("sarsa-lambda", 'variants = { traces = "accumulating" }')
    assert edits.credits(result_of(chosen, replacing))["update"] == 0
    first_visit = part("monte-carlo", 'variants = { visits = "first" }')
    assert_named(first_visit, RIGHT["monte-carlo"], "every-visit")


@pytest.mark.parametrize("alphas", ["other[state, action]", "np.maximum(other, 1)"])
def test_traces_take_either_alpha_when_it_follows_the_visits(part, alphas):
    counted = ("traces[state, action] +=", "other[state, action] += 1; traces[state, action] +=")
    source = edits.edited(RIGHT["sarsa-lambda"], counted, ("alpha * ", f"1 / {alphas} * "))
    assert_right(part("sarsa-lambda", 'schedules = { alpha = "1 / visits" }'), source)


@pytest.mark.parametrize("algorithm", ["n-step-sarsa", "monte-carlo"])
def test_the_steps_may_run_out_within_an_episode(tmp_path, algorithm):
    files = homework.assignment_files(algorithm)
    files = {name: text.replace("episodes", "steps") for name, text in files.items()}
    assignment = load(str(harness.write(tmp_path, files)))
    counts = "            state, action = next_state, next_action\n"
    stops = "            if not (episodes := episodes - 1):\n                return q, []\n"
    source = edits.edited(RIGHT[algorithm], (counts, counts + stops))
    assert_right((assignment, Cases(assignment, b"secret").all()[0]), source)


def test_a_cut_off_must_be_heeded_only_if_the_part_sets_one(part):
    source = edits.edited(RIGHT["q-learning"], ("terminated or truncated", "terminated"))
    assignment, case = part("q-learning")
    assert_right((assignment, case), source)
    limited = replace(case, parameters=case.parameters.model_copy(update={"max_steps": 200}))
    assert_named((assignment, limited), source, "steps-past-the-end")


@pytest.mark.parametrize("n_actions", [4, 9])
def test_double_q_must_read_the_other_table_however_many_actions_there_are(tmp_path, n_actions):
    files = homework.assignment_files("double-q")
    files["assignment.toml"] = files["assignment.toml"].replace("FrozenLake-v1", "worlds.py:row")
    files["worlds.py"] = (
        "def row():\n"
        f"    return [[[(1.0, min(s + a % 2, 5), -1.0, s == 5)] for a in range({n_actions})]"
        " for s in range(6)]"
    )
    assignment = load(str(harness.write(tmp_path, files)))
    task = assignment, Cases(assignment, b"secret").all()[0]
    assert_right(task, RIGHT["double-q"])
    source = edits.edited(RIGHT["double-q"], ("other[next_state", "q[next_state"))
    assert_named(task, source, "same-table-in-target")


@pytest.mark.parametrize("algorithm", ["dyna-q", "double-q"])
def test_choosing_from_the_row_of_the_state_that_was_left_is_caught(part, algorithm):
    source = re.sub(r"(next_action = .*)\[next_state\]", r"\1[state]", RIGHT[algorithm])
    credits = edits.credits(result_of(part(algorithm), source))
    assert (credits["update"], credits["exploration"]) == (1, 0)


def test_double_q_must_act_on_both_tables_unless_the_part_allows_either(part):
    source = edits.edited(RIGHT["double-q"], ("choose((q + other)", "choose(q"))
    assert_named(part("double-q"), source, "acts-on-one-table")
    assert_right(part("double-q", 'variants = { acts_on = "either" }'), source)


def test_a_lowest_epsilon_does_not_pass_for_acting_on_one_table(part):
    source = edits.edited(RIGHT["double-q"], ("< epsilon", "< max(epsilon, 0.2)"))
    assert_right(part("double-q"), source)


JOINED_OVER_ONE = """
import random
from collections import defaultdict

def train(env, episodes, gamma, alpha, epsilon, unused):
    first, second = (defaultdict(lambda: [0.0] * 4) for _ in range(2))
    for _ in range(episodes):
        s, done = env.reset()[0], False
        while not done:
            if random.random() < epsilon:
                a = random.randrange(4)
            else:
                a = max(range(4), key=lambda a: first[s][a] + second[s][a])
            s2, r, terminated, truncated, _ = env.step(a)
            own, other = random.choice([(first, second), (second, first)])
            future = other[s2][own[s2].index(max(own[s2]))]
            own[s][a] += alpha * (r + gamma * future - own[s][a])
            s, done = s2, terminated or truncated
    return {s: [x + y for x, y in zip(first[s], second[s])] for s in list(KEYS)}, None
"""


@pytest.mark.parametrize("keys", ["first", "second"])
def test_double_q_may_join_its_dicts_over_the_keys_of_one(part, keys):
    assert_right(part("double-q"), JOINED_OVER_ONE.replace("KEYS", keys))


def test_double_q_on_one_table_under_two_names_is_named(part):
    source = edits.edited(RIGHT["double-q"], ("q.copy()", "q"))
    assert_named(part("double-q"), source, "tables-share-rows")


@pytest.mark.parametrize("algorithm", ["n-step-sarsa", "sarsa-lambda"])
def test_a_missing_next_value_is_named_though_gamma_is_used_elsewhere(part, algorithm):
    source = edits.edited(RIGHT[algorithm], ("q[next_state, next_action]", "0.0"))
    assert_named(part(algorithm), source, "no-bootstrap")


RULES = """
from reference import Learner


class Halfway(Learner):
    def next_value(self, row, step):
        return (max(row) + min(row)) / 2
"""


def test_an_instructors_algorithm_gets_the_general_mistakes(part):
    task = part("q-learning", named="rules.py:Halfway", rules=RULES)
    halfway = ("q[next_state].max()", "(q[next_state].max() + q[next_state].min()) / 2")
    source = edits.edited(RIGHT["q-learning"], halfway)
    assert_right(task, source)
    assert_named(task, re.sub(*BUGS["no-discount"], source), "no-discount")
    assert_named(task, RIGHT["q-learning"], "wrong-algorithm")


def test_a_mistake_in_an_instructors_algorithm_has_its_file_and_line(part):
    task = part("q-learning", named="rules.py:Halfway", rules=RULES.replace("/ 2", "/ 0"))
    with pytest.raises(UsageError, match=r"rules\.py:7"):
        result_of(task, RIGHT["q-learning"])
