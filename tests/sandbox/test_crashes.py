"""A run that gives no answer is told its cause, its line, and advice that fits."""

import pytest
from agents import line_of
from confined import learn, run

from grader.core.settings import Limits
from grader.intake.files import Files
from grader.sandbox import hangs, trial

OWN = "own = gymnasium.make('FrozenLake-v0')  # here\nown.reset(); own.step(0)"
HEADER = "def learn(env, episodes, alpha, gamma, epsilon):"

CRASHES = {
    "old reset": (
        learn("state = env.reset()  # here\nq = np.zeros((11, 4))\nq[state].argmax()"),
        "state, info = env.reset()",
    ),
    "old reset, in a helper": (
        learn("s = env.reset()  # here\npick({}, s)", "def pick(q, key): return q.get(key)"),
        "older API",
    ),
    "old step": (learn("env.reset()\ns, r, done, _ = env.step(0)  # here"), "returns 5 values"),
    "old seed": (learn("env.seed(0)  # here"), "older API"),
    "no reset": (learn("env.step(0)  # here"), "env.reset()"),
    "model": (learn("env.unwrapped.P  # here"), "hidden"),
    "own environment": (learn(OWN, "import gymnasium"), "environment that it makes"),
    "own environment's shape": (
        learn(OWN, "import gymnasium", "return np.zeros((16, 4))"),
        "environment that it makes",
    ),
    "global environment": (
        learn("own.reset(); own.step(0)", "import gym\nown = gym.make('Taxi-v3')  # here"),
        "environment that it makes",
    ),
    "pdb": (learn("import pdb; pdb.set_trace()  # here"), "debugger"),
    "parameters": ("x = 1\ndef learn(env, episodes):  # here\n    pass", "does not accept"),
    "own call": (
        learn("Table(1)  # here", "class Table:\n    def __init__(self): pass"),
        "definition at agent.py, line 4",
    ),
    "no return": (
        learn("x = 1", returns="").replace(HEADER, f"@(lambda f: f)\n{HEADER}  # here"),
        "`learn` at agent.py, line 5 ends without a `return`",
    ),
    "bare return": (learn("if episodes:\n    return  # here"), "is None"),
    "two values": (learn("q = np.zeros((11, 4))", returns="return q, {}  # here"), "several"),
    "shape": (learn("if episodes:\n    return np.zeros((4, 11))  # here"), "the shape"),
    "helper without return": (
        learn("env.reset(); env.step(pick())  # here", "def pick(): 1"),
        "reaches a `return`",
    ),
    "one large array": (learn("np.zeros((10**9, 11, 4))  # here"), "at once"),
    "growth": (learn("kept = []\nwhile True: kept.append(np.empty(9999))  # here"), "grows"),
}


@pytest.mark.parametrize("name", CRASHES)
def test_a_crash_has_its_line_and_its_cause(sandbox, name):
    source, words = CRASHES[name]
    failure = run(sandbox, source, Limits(memory_mb=128)).failure
    assert words in f"{failure.reason} {failure.hint}"
    assert failure.frames[-1].line == line_of(source, "# here")


@pytest.mark.parametrize(
    "body",
    ["both = env.reset()\n[][both[0]]", "both = env.reset()\n[][0]", "a, b, c, d = range(5)"],
)
def test_the_older_api_is_not_blamed_for_another_crash(sandbox, body):
    failure = run(sandbox, learn(body)).failure
    assert failure.reason.startswith("Your code raised")
    assert not any(word in failure.hint for word in ("gym", "API", "reset", "step"))


def test_a_long_message_is_cut_between_words(sandbox):
    text = run(sandbox, learn("raise ValueError('elephant ' * 999)")).failure.text
    assert set(text.split()) == {"ValueError:", "elephant", "..."}


def test_a_budget_ends_the_run_even_if_every_exception_is_caught(sandbox):
    source = learn("env.reset()\nwhile True:\n    try: env.step(0)  # here\n    except: pass")
    record = run(sandbox, source, setup={"budget": 5}, budget=5)
    assert (record.steps, record.failure.status) == (5, "invalid")
    assert record.failure.frames[-1].line == line_of(source, "# here")


@pytest.mark.parametrize(
    ("body", "words", "may_vary", "try_others"),
    [
        ("q = np.zeros(env.observation_space.n)\nwhile True: pass", "a single step", False, False),
        ("while gamma > 0.5: pass", "a single step", False, True),
        ("env.reset(); env.step(0)\nwhile True: pass", "stopped taking steps", False, True),
        ("env.reset()\nwhile True: env.step(0)", "last episode", False, True),
        ("while True: env.reset(); env.step(0); sum(range(999))", "still training", True, True),
    ],
)
def test_advice_on_a_hang_fits_what_it_was_doing(
    sandbox, monkeypatch, body, words, may_vary, try_others
):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 0.1)
    record = run(sandbox, learn(body), Limits(seconds=0.1))
    assert words in record.failure.hint
    assert (record.may_vary, record.loaded) == (may_vary, try_others)


def test_a_run_that_passes_its_steps_is_stopped_soon_after(sandbox):
    record = run(sandbox, learn("env.reset()\nwhile True: env.step(0)"), stop_after=2000)
    assert (record.failure.status, record.may_vary) == ("timeout", False)
    assert record.steps <= 2000
    assert record.failure.frames


@pytest.mark.parametrize(
    ("body", "top", "ignores"),
    [
        ("n = 0\nprint(alpha)\nwhile n < 9: print(np.pi)  # here", "", True),
        ("spin()  # here", "def spin():\n    while True: pass", True),
        ("n = env.observation_space.n\nwhile n > 9: pass  # here", "", False),
        ("if alpha > 0.5: return\nwhile True: pass  # here", "", False),
        ("if alpha > 0.5:\n    while True: pass  # here", "", False),
        ("seen = []\nseen.append(alpha)\nwhile seen[0] > 0.5: pass  # here", "", False),
        ("while np.random.rand() < 2: pass  # here", "", False),
        ("spin()  # here", "GAMMA = 1\ndef spin():\n    while GAMMA: pass", False),
        ("def spin():\n    while alpha: pass\nspin()  # here", "", False),
    ],
)
def test_only_a_hang_that_reads_nothing_of_the_case_stands_for_all(body, top, ignores):
    source = learn(body, top)
    files = Files("agent.py", {"agent.py": source.encode()})
    assert hangs.ignores_the_case(files, [("agent.py", line_of(source, "# here"))]) == ignores
