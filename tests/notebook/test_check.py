"""`check()` in a real kernel, started in a handout."""

import nbclient
import nbformat
import pytest
from harness import grader, write
from notebooks import notebook

from grader.assignment.loading import SHIPPED
from grader.notebook import check, history

RIGHT = (SHIPPED / "q-learning/solution/agent.py").read_text(encoding="utf-8")
CRASHES = "def learn(env, episodes, alpha, gamma, epsilon):\n    return helper.divide(1)"


def shown(cell):
    return "".join(one.get("text") or one.get("data", {})["text/html"] for one in cell.outputs)


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel") / "handout"
    grader("handout", "q-learning", "--out", folder)
    (folder / "agent.py").unlink()
    start = "import helper\nfrom grader.notebook import check"
    saved = notebook("md:# Task", start, "md:Your code", CRASHES)
    write(folder, {"agent.ipynb": saved, "helper.py": "def divide(x):\n    return x / 0"})
    cells = [start, "%env A=1", CRASHES, "check()", "oops(", RIGHT, "check()", "check('clasic')"]
    run = nbformat.reads(notebook(*cells).decode(), 4)
    nbclient.execute(run, cwd=folder, allow_errors=True, timeout=300)
    return [shown(cell) for cell in run.cells if cell.source.startswith("check")]


def test_a_crash_is_shown_with_its_cell_in_the_saved_notebook(outputs):
    assert "ZeroDivisionError at helper.py, line 2" in outputs[0]
    assert "agent.ipynb, cell 4, line 2" in outputs[0]
    assert "Save before" not in outputs[0]


def test_code_that_was_run_counts_before_it_is_saved(outputs):
    assert "passed" in outputs[1] and "ZeroDivisionError" not in outputs[1]
    assert "Save before you hand it in" in outputs[1]
    assert 'srcdoc="&lt;!doctype html&gt;' in outputs[1]


def test_a_mistaken_call_gets_a_message_and_no_traceback(outputs, capsys):
    assert outputs[2].startswith("Nothing was checked.") and "classic" in outputs[2]
    check()
    assert "works in a notebook" in capsys.readouterr().err


def test_a_cell_that_is_run_again_keeps_its_place():
    first, second = "def learn():\n    a = 1\n    return a", "def learn():\n    return 2"
    edited = first.replace("return a", "return -a")
    inputs = ["", first, "n = 1", second, "print(n)", edited, "n = 2"]
    current = history.as_saved(inputs, {2: first, 3: "n = 1", 5: second})
    assert [cell for cell in current if cell[1]] == [
        (2, edited),
        (3, "n = 2"),
        (5, second),
        (7, "print(n)"),
    ]
