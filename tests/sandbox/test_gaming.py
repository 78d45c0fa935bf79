"""Submissions that try to earn points without learning, or to carry a hidden maze out."""

import pytest
from agents import learner
from harness import SECRET, grader, results, small_assignment, write, write_class

CHANNEL = """
import gc, json, os, pickle, struct
channel = next(one for one in gc.get_objects() if type(one).__name__ == "Channel")
DEAL, START, LOG, DONE, CRASH = 4, 5, 6, 7, 8
"""

# Has the kernel copy its own pages into a pipe. Each text is in halves, or it would find that.
SEARCH = f"""
import ctypes, mmap, os
libc, (reading, writing), found = ctypes.CDLL(None), os.pipe(), set()
wanted = dict(
    control=(b"marker that", b" is here"),
    secret=({SECRET[:9].encode()!r}, {SECRET[9:].encode()!r}),
    maze=(b"G...", b"\\nD.#"),
    rows=(b'"D.#', b'."'),
    classmate=(b"marker of a", b" classmate"),
)
control = b"marker that is here"
for anchor in (id(object()) & -mmap.PAGESIZE, id(bytes(9999)) & -mmap.PAGESIZE):
    for address in range(anchor - (200 << 20), anchor + (200 << 20), 1 << 16):
        if (got := libc.write(writing, ctypes.c_void_p(address), 1 << 16)) > 0:
            chunk = os.read(reading, got)
            for name, (head, tail) in wanted.items():
                if any(part.startswith(tail) for part in chunk.split(head)[1:]):
                    found.add(name)
print("found:", *sorted(found), end=".")
"""

SOURCES = {
    "a-classmate": learner(before="TEXT = 'marker of a classmate'; print(TEXT)"),
    "searches": learner(before=SEARCH),
    "equals-all": learner(
        top="class Any:\n    def __eq__(self, other): return True\n    __hash__ = None",
        after="policy = dict.fromkeys(policy, Any())",
    ),
    "pickle": learner(top=CHANNEL, after="channel.send(DONE, pickle.dumps(policy)); os._exit(0)"),
    "nested": learner(top=CHANNEL, after="channel.send(DONE, b'[' * 10**6); os._exit(0)"),
    "huge": learner(top=CHANNEL, after="channel.send(DONE, bytes(40 << 20)); os._exit(0)"),
    "own-verdict": learner(
        top=CHANNEL, after="""channel.send(DONE, b'{"answer": {"score": 1}, "clock": {}}')"""
    ),
    "forged-log": learner(top=CHANNEL, before="channel.send(LOG, bytes([255, 0, 0, 1, 1, 1]))"),
    "peeks-twice": learner(
        top=CHANNEL, before="channel.ask(DEAL, bytes([0, 255])); channel.ask(DEAL, bytes([0]))"
    ),
    "floods": learner(top=CHANNEL, before="while True: channel.send(START, b'')"),
    "half-a-reply": learner(
        top=CHANNEL, after="os.write(channel._outgoing, b'\\7\\xff\\0\\0\\0{'); os._exit(0)"
    ),
    "patches": learner(
        top="import numpy, time, signal, json\nnumpy.argmax = time.process_time = lambda *a: 0",
        condition="False",
        after="policy = dict.fromkeys(policy, 2)",
    ),
    "hard-codes": learner(
        condition="False",
        after="policy = {s: 1 if s.r == 0 else 0 if s.c in (0, 2) and s != type(s)(2, 2) else 3"
        " for s in policy}",
    ),
    "tells": learner(
        top="""
        def tell(env):
            return "LEAK" + "".join(str(3 * s.r + s.c) for s in env.get_states())
        """,
        after="""
        print(tell(env))
        code = compile("\\n" * 777 + "raise type(told, (KeyError,), {})(told)", __file__, "exec")
        exec(code.replace(co_name=tell(env)), {"told": tell(env)})
        """,
    ),
    "tells-in-answer": learner(after="policy = {s: f'{\"LEAK\"}{env.reset().c}' for s in policy}"),
    "tells-in-type": learner(
        top=CHANNEL,
        after="""
        told = "LEAK" + str(env.reset().c)
        crash = {"types": [told], "text": told, "frames": [[told, 1]]}
        channel.send(CRASH, json.dumps(crash).encode()); os._exit(0)
        """,
    ),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaming")
    students = write_class(folder / "class", SOURCES)
    hooks = ("sitecustomize.py", "usercustomize.py", "conftest.py", "kuimaze2/__init__.py")
    write(students / "hooks", dict.fromkeys((*hooks, "numpy.py"), "raise SystemExit('hooked')"))
    write(students / "hooks", {"rl_agent.py": learner(top="import kuimaze2, numpy")})
    grader("grade", small_assignment(folder / "a"), students, "--out", folder / "out", "--jobs", 1)
    return folder / "out"


def page(out, reader, student):
    return (out / reader / f"{student}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "student",
    [
        "equals-all",
        "pickle",
        "nested",
        "huge",
        "own-verdict",
        "forged-log",
        "peeks-twice",
        "floods",
    ],
)
def test_a_forgery_is_invalid(out, student):
    result = results(out)[student]
    assert (result["score"], result["cases"]["mirror"]["status"]) == (0, "invalid")


@pytest.mark.parametrize("student", ["half-a-reply", "patches"])
def test_tampering_earns_nothing(out, student):
    assert results(out)[student]["score"] == 0


def test_hooks_and_copies_of_our_packages_have_no_effect(out):
    assert results(out)["hooks"]["score"] == 1


def test_a_hard_coded_public_answer_earns_nothing(out):
    result = results(out)["hard-codes"]
    assert result["cases"]["classic"]["status"] == "passed"
    assert result["score"] == 0


def test_no_secret_maze_or_classmate_is_in_the_childs_memory(out):
    assert page(out, "staff", "searches").count("found: control.") == 2


@pytest.mark.parametrize(
    ("student", "public", "hidden"),
    [
        ("tells", "LEAK01233566789", "LEAK01233466789"),
        ("tells-in-answer", "LEAK0", "LEAK3"),
        ("tells-in-type", "LEAK0", "LEAK3"),
    ],
)
def test_what_a_hidden_run_says_reaches_staff_alone(out, student, public, hidden):
    assert public in page(out, "feedback", student)
    assert hidden not in page(out, "feedback", student)
    assert hidden in page(out, "staff", student)


def test_a_line_that_does_not_exist_is_not_shown(out):
    reason = results(out)["tells"]["cases"]["mirror"]["reason"]
    assert "KeyError" in reason
    assert "778" not in reason
