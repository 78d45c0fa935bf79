"""Timers and alarms follow the step clock, on which a second is 2,500 steps."""

import pytest
from confined import learn, run

TOP = """
import signal, threading, time
stop = threading.Event()
def give_up(*arguments): raise TimeoutError
"""
TRAIN = """
try:
    while not stop.is_set():
        env.reset(); env.step(0)
except TimeoutError:
    pass
"""
ALARM = "signal.signal(signal.SIGALRM, give_up); "


@pytest.mark.parametrize(
    ("start", "seconds"),
    [
        ("threading.Timer(2, stop.set).start()", 2),
        (ALARM + "signal.alarm(9); assert signal.alarm(3) == 9", 3),
        (ALARM + "signal.setitimer(signal.ITIMER_REAL, 0.5)", 0.5),
        ("threading.Timer(2, stop.set).start(); time.sleep(1.5)", 0.5),
        ("t = threading.Timer(9, stop.set); t.start(); assert t.is_alive(); t.join()", 0),
        ("env.reset(); env.step(0); threading.Timer(1, stop.set).start()", 1),
        (ALARM + "t = threading.Timer(1, stop.set); t.start(); t.cancel(); signal.alarm(2)", 2),
    ],
)
def test_training_stops_after_so_many_steps(sandbox, start, seconds):
    record = run(sandbox, learn(start + TRAIN, TOP))
    assert (record.failure, record.may_vary) == (None, False)
    assert record.steps == pytest.approx(2500 * seconds, abs=2)


@pytest.mark.parametrize(
    "body",
    [
        "threading.Thread(target=lambda: stop.wait(0.01) or stop.set()).start()" + TRAIN,
        "threading.Timer(0.05, stop.set).start(); stop.wait()",
        "threading.Timer(0.05, stop.set).start()\nwhile not stop.is_set(): pass",
    ],
)
def test_where_real_time_has_a_say_the_result_says_so(sandbox, body):
    record = run(sandbox, learn(body, TOP))
    assert (record.failure, record.may_vary) == (None, True)
