"""Harmless habits cost nothing, and the result is the same on every kind of host."""

import textwrap

import habits
import pytest
from confined import learn, run

from grader.core.settings import Limits
from grader.sandbox.host import Sandbox

SMALL = Limits(memory_mb=128)


@pytest.fixture
def portable(monkeypatch):
    monkeypatch.setenv("GRADER_SANDBOX", "portable")
    with Sandbox() as started:
        yield started.prepare(["learn"])


@pytest.mark.parametrize("name", habits.ALL)
def test_a_habit_works(sandbox, name):
    assert run(sandbox, learn(habits.ALL[name])).failure is None


def test_all_work_without_confinement_and_touch_no_real_file(portable, tmp_path):
    (real := tmp_path / "real").write_text("real")
    outside = f"assert not os.path.exists({str(real)!r}); open({str(real)!r}, 'w').write('x')"
    source = learn("\n".join(map(textwrap.dedent, [*habits.ALL.values(), outside])))
    assert run(portable, source).failure is None
    assert real.read_text() == "real"
    assert [path.read_text() for path in portable.folder.iterdir()] == [source]


def test_no_file_outlives_its_run(sandbox):
    source = learn("open('once', 'x')")
    assert [run(sandbox, source).failure for _ in range(2)] == [None, None]


@pytest.mark.parametrize("host", ["sandbox", "portable"])
def test_files_count_against_the_memory_limit(request, host):
    source = learn("for n in range(200): open(str(n), 'wb').write(bytes(1 << 20))")
    assert run(request.getfixturevalue(host), source, SMALL).failure.status == "memory"


def test_gym_has_the_newer_api_for_code_that_uses_it(sandbox):
    body = "state, info = own.reset(); a, b, c, d, e = own.step(0); env.reset(); env.step(0)"
    assert run(sandbox, learn(body, "import gym\nown = gym.make('Taxi-v2')")).failure is None


def test_a_listed_library_is_the_real_one_and_can_save():
    body = """
        import matplotlib.pyplot as plt
        plt.figure(figsize=(1, 1)); plt.savefig("a.png")
        assert open("a.png", "rb").read(4) == b"\\x89PNG"
    """
    with Sandbox() as listed:
        assert run(listed.prepare(["learn"], ["matplotlib.pyplot"]), learn(body)).failure is None


def test_kui_submissions_have_the_same_libraries():
    source = "import gym, tqdm\nfrom PIL import Image\ndef learn_policy(env):\n"
    source += "    Image.new('RGB', (2, 3)).save('a.bmp')\n"
    source += (
        "    raise KeyError(gym.make('Taxi-v3').nS, Image.open('a.bmp').size, gym.__version__)"
    )
    cells = {"cells": [(0, n) for n in range(11)], "width": 11, "height": 1}
    with Sandbox() as kui:
        failure = run(kui.prepare(["kui_rl"]), source, setup=cells).failure
    assert failure.text == "KeyError: (500, (2, 3), '0.25.2')"
