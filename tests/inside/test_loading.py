"""The loader, in this process. `NEVER` stands where real work would train for minutes."""

import contextlib
import functools
import random
import sys
import traceback

import harness
import pytest
from notebooks import notebook

from grader.inside import loading, outline
from grader.inside.crash import MissingEntry
from grader.intake.notebook import as_script

NEVER = "__import__('pytest').fail('this should not run')"
TRAIN = f"for episode in range({NEVER}):\n    env.step(0)\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in ("path", "path_hooks", "meta_path", "path_importer_cache"):
        monkeypatch.setattr(sys, name, getattr(sys, name).copy())
    sys.path.insert(0, str(tmp_path))
    before, state = set(sys.modules), random.getstate()

    def load(source, **others):
        source = as_script(notebook(*source)) if isinstance(source, list) else source
        files = {name.replace("__", "/") + ".py": text for name, text in others.items()}
        harness.write(tmp_path, {"hw.py": source} | files)
        folder = str(tmp_path)
        with contextlib.suppress(SyntaxError):  # As in a run, loading reports it.
            outline.recall(outline.read_ahead(loading.path_of(folder, "hw.py"), folder), folder)
        return loading.load(str(tmp_path), "hw.py")

    yield load
    random.setstate(state)
    for name in set(sys.modules) - before:
        if str(tmp_path) in str(vars(sys.modules[name]).get("__spec__")):
            del sys.modules[name]


NOTEBOOKS = {
    "set-up cells": [
        "!pip install gym\n%matplotlib inline\nimport math, no_such_module",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "def f():\n    display('hello')\n    return math.ceil(6.5)",
        f"print({NEVER})",
    ],
    "out of order": ["class A(B):\n    x = N", "f = lambda: A.x", "class B: pass", "N = 7"],
    "defined twice": ["def f(): return 1", "f()", "def f(): return 7"],
    "a broken cell": ["def f(): return 7", "def g(:", "def f(): return (1"],
    "a failing cell": ["N = 7", "N = no_such_name", "def f(): return N"],
    "training changes a global": ["N = 7", TRAIN + "    N *= 0.9", "def f(): return N"],
    "a trial of the graded code": [
        "N = 7\ndef f():\n    for _ in [1]:\n        return N",
        f"for N in {NEVER}:\n    f()",
    ],
    "a result of training": [
        f"def train():\n    {NEVER}.step(0)",
        "N = 7\nresults = train()\nN = results[0]\nf = lambda: N",
    ],
    "a result that is not used": [TRAIN, "def f(show=False): return episode if show else 7"],
    "a result that is used": [
        "class World:\n    def step(self): return 7",
        "N = World().step()\ndef f(): return N",
    ],
    "a builtin as a loop's name": [TRAIN + "    sum = 0", "def f(): return sum([3, 4])"],
    "methods attached later": [
        "class A: pass\ndef method(owner):\n    return lambda g: setattr(owner, g.__name__, g)",
        "A.one = lambda self: 1\nsetattr(A, 'two', lambda self: 2)",
        "@method(A)\ndef three(self): return 3",
        "%%add_to A\ndef four(self): return 1",
        "def f():\n    a = A()\n    return a.one() + a.two() + a.three() + a.four()",
    ],
    "a missing type": ["import no_such_module as m\ndef f(x: m.T = 7): return x"],
    "under the main guard": [f"f = lambda: N\nif __name__ == '__main__':\n    N = 7\n    {NEVER}"],
    "a written module": ["%%writefile saved.py\nN = 7", "import saved\nN = 1\nf = lambda: saved.N"],
    "an indented cell": ["x = 1", "%%time\ndef f():\n    %time x = 7\n    return x"],
}

SCRIPTS = {
    "an unused import": "import no_such_module\ndef f(): return 7",
    "training": f"def f(): return 7\n{TRAIN}input()\nexit()",
    "values in their turn": "n = abs(3)\nA = n\nn = 4\ndef f(): return n + A",
    "filled by a loop": "T = [[], []]\nfor row in T:\n    row.append(3.5)\n"
    "f = lambda: sum(map(sum, T))",
    "filled by a function": "T = []\ndef fill(t): t.append(3)\ndef start():\n    global N\n"
    "    N = 4\nfill(T)\nstart()\nf = lambda: T[0] + N",
    "filled by a decorator": "T = []\ndef note(g): T.append(g)\n@note\ndef g(): return 7\nprint()\n"
    "f = lambda: T[0]()",
    "copied first": "A = [7]\nB = A.copy()\ndef f():\n    A[0] = 1\n    return B[0]",
    "counted": "N = abs(5)\nN += 1\ndef f():\n    global N\n    N += 1\n    return N",
    "seeded": "import random\nrandom.seed(1)\nprint()\n"
    "f = lambda: 7 * (random.random() == random.Random(1).random())",
    "a star import": "from numpy import *\ndef f(): return max([[3, 7]])",
    "by globals": "A = abs(3)\nglobals()['B'] = 4\ndef f(): return globals()['A'] + B",
    "a fallback import": "try:\n    from no_such_module import N\nexcept ImportError:\n    N = 7\n"
    "f = lambda: N",
    "a dataclass": "from __future__ import annotations\nimport dataclasses\nprint()\n"
    "@dataclasses.dataclass\nclass A:\n    x: Later = 7\nf = lambda: A().x",
    "Jupyter's export": "# In[1]:\n\nget_ipython().system('pip install x')\n\n# In[2]:\n\n"
    "def g(:\n    pass\nfor x in y:\n"
    "get_ipython().run_cell_magic('time', '', 'def f():\\n    return 7')",
    "Colab's export": '"""Automatically generated by Colab."""\n!pip install x\nf = lambda: 7',
}


@pytest.mark.parametrize("name", NOTEBOOKS | SCRIPTS)
def test_only_what_the_function_needs_is_run(load, name):
    assert load((NOTEBOOKS | SCRIPTS)[name]).f() == 7


def test_other_modules_do_not_train_either(load):
    student = load(
        "from .first import *\nfrom pack.second import B, episode\nf = lambda: A + B",
        first=f"A = 3\n{TRAIN}",
        pack__second=f"from .third import B\n{TRAIN}",
        pack__third="B = 4",
    )
    assert student.f() == 7


@pytest.mark.parametrize("as_notebook", [False, True])
def test_a_global_that_is_set_from_outside_stays(load, as_notebook):
    source = "gamma = 1\ntwice = 2 * gamma\ndef f(g=gamma): return gamma, twice, g"
    student = load([source] if as_notebook else source)
    student.gamma = 3
    assert student.f() == (3, 6, 3)


def test_each_definition_comes_with_the_helpers_of_its_time(load):
    student = load(
        [
            "def learn(): return 'sarsa', policy()",
            "def policy(): return 1",
            TRAIN + "    learn()",
            "def policy(): return 2",
            "def learn(): return 'q', policy()",
            "def policy(): return 3",
        ]
    )
    versions = functools.partial(loading.versions, student, "learn")
    assert [one.learn() for one in versions()] == [("sarsa", 1), ("q", 2)]
    assert student.learn() == ("q", 3)
    with pytest.raises(MissingEntry):
        versions()[2]


def test_a_needed_line_that_fails_raises_its_own_error(load):
    student = load(["import no_such_module", "def f(): return no_such_module.x", "def g(:"])
    with pytest.raises(ModuleNotFoundError) as raised:
        student.f()
    assert traceback.extract_tb(raised.tb)[-1].lineno == 3
    with pytest.raises(SyntaxError) as raised:
        student.g()
    assert raised.value.lineno == 7
    assert not hasattr(student, "h")


def test_a_script_with_a_syntax_error_is_not_read_in_part(load):
    with pytest.raises(SyntaxError):
        load("def f(): return 7\ndef g(:")


def test_an_error_that_only_the_compiler_finds_keeps_its_line(load):
    with pytest.raises(SyntaxError, match="global declaration") as raised:
        load("def f():\n    rate = 1\n    global rate\n").f()
    assert raised.value.lineno == 3
