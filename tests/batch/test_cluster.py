"""Grading on a Dask cluster on loopback."""

import os
import signal
import subprocess

from agents import learner
from distributed import LocalCluster
from harness import COMMAND, environment, grader, results, small_assignment, write_class
from processes import wait_until

from grader.batch.publishing import NEXT


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(tmp_path):
    assignment = small_assignment(tmp_path / "a")
    sources = {f"s{n:02}": learner(condition=f"steps < {100 + n**2 * 200}") for n in range(8)}
    sources["the-last-takes-long"] = learner(condition="steps < 60_000")
    sources["reads"] = learner(
        before=f"import io; io.FileIO({str(assignment / 'assignment.toml')!r})"
    )
    arguments = ["grade", assignment, write_class(tmp_path / "class", sources), "--out"]
    grader(*arguments, tmp_path / "local", "--jobs", 1)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=2, **settings) as cluster:
        remote = [tmp_path / "remote", "--jobs", "1", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen([*COMMAND, *arguments, *remote], env=environment()) as running:
            wait_until(lambda: list(tmp_path.glob(f"remote/{NEXT}/feedback/*.html")))
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert not (tmp_path / "remote/results.json").exists()
    assert running.returncode == 0
    assert results(tmp_path / "remote") == results(tmp_path / "local")
    assert "denied" in results(tmp_path / "remote")["reads"]["cases"]["mirror"]["reason"]
