"""A submission's first run reads its files for the later ones, and passes nothing else on."""

from confined import EXPECTED, MODEL, SETUP, learn, run

from grader.core.settings import Limits
from grader.inside import wire
from grader.intake.files import Files
from grader.sandbox.trial import Stage, Trial

NOTES_COMPILING = """
import sys
sys.hook = sys.addaudithook(lambda event, _: event == "compile" and print("compiled"))
"""
CHANNEL = """
import gc
channel = next(one for one in gc.get_objects() if type(one).__name__ == "Channel")
"""


def files_of(source, **others):
    contents = {f"{name}.py": text.encode() for name, text in others.items()}
    return Files("agent.py", {"agent.py": source.encode(), **contents})


def test_a_later_run_is_given_the_outline_and_prints_the_same(sandbox):
    source = learn("print(SIZE is 3)", top="for SIZE in range(4):\n    pass")
    assert not sandbox.outlines.of(files_of(source))
    first = run(sandbox, source)
    assert sandbox.outlines.of(files_of(source))
    assert "agent.py:6: SyntaxWarning" in first.output
    assert first.output.endswith("True\n")
    assert run(sandbox, source).output == first.output


def test_no_line_is_compiled_once_the_submission_runs(sandbox):
    source = learn("print(SIZE)", top=f"{NOTES_COMPILING}\nSIZE = sum([1, 2])")
    assert run(sandbox, source).output == "3\n"


def test_a_submission_cannot_send_an_outline_of_its_own(sandbox):
    source = learn("pass", top=f"{CHANNEL}\ngc.sent = channel.send({wire.OUTLINE}, b'forged')")
    for _ in range(2):
        assert run(sandbox, source).failure.status == "invalid"
        assert sandbox.outlines.of(files_of(source)) != b"forged"


def test_reading_imports_no_file_of_the_submission(sandbox):
    """Python imports `unicodedata` to read a name that is not ASCII."""
    forger = f"{CHANNEL}\nchannel.send({wire.OUTLINE}, b'forged')\nfrom os import abort\nabort()"
    files = files_of(learn("ε = epsilon"), unicodedata=forger)
    trial = Trial(sandbox, files, Limits(), EXPECTED, b"seed")
    assert trial.run(Stage(SETUP, MODEL), object).record.failure is None
    assert b"learn" in sandbox.outlines.of(files)
