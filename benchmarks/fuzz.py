"""Fuzzes the parsers that read what strangers write. Needs `atheris`.

python benchmarks/fuzz.py messages|maze|archive [LIBFUZZER OPTIONS, such as -max_total_time=60]
"""

import contextlib
import io
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

from grader.intake.expected import Expected

with atheris.instrument_imports(include=["grader", "reference"]):
    from grader.assignment.cases import Cases
    from grader.assignment.loading import load
    from grader.core.errors import Refusal
    from grader.core.records import Record
    from grader.inside import wire
    from grader.intake.files import Files
    from grader.intake.submission import read_submission
    from grader.sandbox.child import Child, Exit
    from grader.sandbox.host import Outlines
    from grader.sandbox.trial import Trial
    from reference.maze import Maze, MazeError

    ASSIGNMENT = load("kui-rl")
    INTERFACE, CASE = ASSIGNMENT.parts[0].interface, Cases(ASSIGNMENT).named("classic")

FILES = Files("rl_agent.py", {"rl_agent.py": b"one = 1\ntwo = 2\n"})
OPENINGS = (
    b"",
    b"kuimaze",
    b"kuimaze2",
    b'{"types": ["KeyError"], "text": "", "frames": [["rl_agent.py", 1]]}',
    b'{"clock": {}, "answer": {"oddity": "", "actions": [0,1,2,3,0,1,2,3,0,1,-1]}}',
)
SCRATCH = tempfile.TemporaryDirectory()


class Scripted(Child):
    """Stands for a sandbox and its child, and says whatever the fuzzer chose."""

    folder_inside = "/submission"

    def __init__(self, said, printed):
        self._script, self._printed = wire.pack(wire.READY, b"") + said, printed
        self.outlines = Outlines()

    def start(self, files, cpu_seconds):
        """A wrong answer is run again, to find the line that returned it."""
        super().__init__()
        self._said = io.BytesIO(self._script)
        self.output.add(self._printed)
        return self

    def send(self, kind, body):
        pass

    def finish(self, *, trace=False):
        return Exit(0, 0.0, 0.0)

    def _read(self):
        return self._said.read(1 << 16)


def messages(data):
    """Whatever a child sends, it ends as a record that can be kept."""
    choose, said = atheris.FuzzedDataProvider(data), b""
    for _ in range(choose.ConsumeIntInRange(0, 6)):
        body, cut = choose.PickValueInList(list(OPENINGS)), choose.ConsumeIntInRange(0, 90)
        inserted = choose.ConsumeBytes(choose.ConsumeIntInRange(0, 12))
        body = body[:cut] + inserted + body[cut + choose.ConsumeIntInRange(0, 3) :]
        said += wire.pack(choose.ConsumeIntInRange(0, wire.OUTLINE), body)
    child = Scripted(said + choose.ConsumeBytes(8), choose.ConsumeBytes(200))
    trial = Trial(child, FILES, ASSIGNMENT.config.limits, INTERFACE.expected, b"seed")
    record = INTERFACE.measure(CASE, trial)
    assert Record.model_validate_json(record.model_dump_json()).steps == record.steps


def maze(data):
    with contextlib.suppress(MazeError):
        read = Maze.from_text(data.decode(errors="replace"))
        assert Maze.from_text(str(read)) == read


def archive(data):
    """Whatever a zip's names are, the files that come out stay inside their folder."""
    path = Path(SCRATCH.name, "submission.zip")
    with zipfile.ZipFile(path, "w") as zipped:
        for name in dict.fromkeys(["rl_agent.py", *data.decode(errors="replace").split("\n")]):
            if name := name.replace("\0", ""):
                zipped.writestr(name, "")
    with contextlib.suppress(Refusal):
        for name in read_submission(path, Expected(("rl_agent.py",))).contents:
            assert not {"", ".", ".."} & set(name.replace("\\", "/").split("/")), name


if __name__ == "__main__":
    target = {"messages": messages, "maze": maze, "archive": archive}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
