import ast
import json

import pytest
from notebooks import notebook

from grader.core.errors import Refusal
from grader.core.records import Line
from grader.inside.cells import as_written
from grader.intake.files import Files
from grader.intake.notebook import as_script

MESSY = [
    "md:# Homework",
    "!pip install gym \\\n  numpy\n%matplotlib inline\nimport os",
    "%%bash\necho it's",
    "if os.name:\n    !ls\n%time q = 1\nos.path?\nfiles = !ls\npip install gym",
    "print('unfinished'",
    "%%time\n# %% cell 1\ndef learn():\n    return (7\n        % 4)",
]


def test_a_messy_notebook_becomes_python_with_every_line_in_place():
    files = Files("hw.py", {"hw.py": as_script(notebook(*MESSY))})
    script = files.contents["hw.py"].decode()
    code = "import os\nif os.name:\n    pass\nq = 1\n\ndef learn():\n    return 7 % 4"
    assert ast.unparse(ast.parse(script)) == code
    for cell, source in enumerate(MESSY[1:], 2):
        for line, text in enumerate(source.split("\n"), 1):
            place = Line(file="hw.ipynb", cell=cell, line=line)
            file, number = files.position(place)
            assert as_written(script.split("\n")[number - 1]).rstrip() == text
            assert files.locate(file, number) == place


def test_a_line_of_a_script_has_no_cell():
    files = Files("hw.py", {"hw.py": b"# %% cell 1\nx = 1\n"})
    assert files.locate("hw.py", 2) == Line(file="hw.py", line=2)
    assert files.position(Line(file="hw.py", line=2)) == ("hw.py", 2)


def test_outputs_encodings_and_old_formats_change_nothing():
    clean = notebook("x = 'é'")
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 3_000_000}}
    cell = {"cell_type": "code", "input": ["x = 'é'"], "language": "python", "outputs": []}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    for saved in (
        notebook("x = 'é'", outputs=[picture]),
        clean.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"),
        json.dumps(old).encode(),
    ):
        assert as_script(saved) == as_script(clean)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty file"),
        (notebook("x = 1")[:-30], "cut short"),
        (b"<!DOCTYPE html>", "another kind of file"),
        (b'{\n<<<<<<< HEAD\n"cells": []}', "Git merge"),
        (b'{"a":' * 100_000, "damaged"),
        (b"[]", "does not hold cells"),
        (b'{"name": "package"}', "does not hold cells"),
        (b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": 3}]}', "does not hold cells"),
        (b"[" + b"{}," * 600_000 + b"{}]", "too many cells"),
        (notebook("x = 1\n" * 200_000), "more than 1 MB of code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_huge_notebook_is_refused_with_its_cause(data, words):
    with pytest.raises(Refusal, match=words):
        as_script(data)
