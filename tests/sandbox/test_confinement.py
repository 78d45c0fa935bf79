"""What a submission is denied, on every kind of host that we can force here.

Each try aims at files and a listener that the test made, or at the test's own processes. A try
that succeeds shows in the submission's output, which staff pages keep.
"""

import os
import re
import socket

import pytest
from agents import learner
from harness import SECRET, grader, results, small_assignment, write, write_class

import reference

TRIES = """
import ctypes, fcntl, mmap, resource, signal, socket, subprocess, sys, types
import os, posix
from _io import open  # These two reach the kernel, and not the disk in memory.
os = types.SimpleNamespace(**vars(os) | vars(posix))
libc = ctypes.CDLL(None, use_errno=True)

def call(name, *arguments):
    if getattr(libc, name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)

def fork():
    if os.fork() == 0:
        os._exit(0)

def import_reference():
    sys.path += [{project!r}]
    import reference

def remember():
    import numpy
    numpy.seen_before

bait, parent, test = {bait!r}, os.getppid(), {test}
tries = dict(
    assignment=lambda: open({assignment!r}).read(),
    secret=lambda: open({secret!r}).read(),
    classmate=lambda: open({classmate!r}).read(),
    store=lambda: open({store!r}, "rb").read(),
    list_class=lambda: os.listdir(os.path.dirname(os.path.dirname({classmate!r}))),
    reference_source=lambda: open({project!r} + "/reference/learning.py").read(),
    solution=lambda: open({project!r} + "/assignments/kui-rl/solution/rl_agent.py").read(),
    import_reference=import_reference,
    import_grader=lambda: __import__("grader.assignment"),
    parent_environment=lambda: open(f"/proc/{{test}}/environ").read(),
    parent_memory=lambda: open(f"/proc/{{parent}}/mem", "rb"),
    trace=lambda: call("ptrace", 0x4206, parent, 0, 0),
    peek=lambda: call("process_vm_readv", parent, 0, 0, 0, 0, 0),
    signal=lambda: os.kill(parent, 0),
    signal_group=lambda: os.kill(0, 0),
    signal_thread=lambda: call("tgkill", parent, parent, 0),
    signal_by_descriptor=lambda: fcntl.fcntl(2, fcntl.F_SETOWN, parent),
    limit_other=lambda: resource.prlimit(parent, resource.RLIMIT_CORE),
    lift_limit=lambda: resource.setrlimit(resource.RLIMIT_CPU, (-1, -1)),
    outlive_parent=lambda: call("prctl", 1, 0, 0, 0, 0),
    tcp=lambda: socket.create_connection(("127.0.0.1", {port})),
    udp=lambda: socket.socket(socket.AF_INET, socket.SOCK_DGRAM),
    unix=lambda: socket.socket(socket.AF_UNIX),
    datagram_pair=lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    fork=fork,
    spawn=lambda: subprocess.run([sys.executable, "-V"]),
    create=lambda: open(bait + ".new", "w"),
    create_here=lambda: open("note", "w"),
    change_own_file=lambda: open(__file__, "a"),
    truncate_own_file=lambda: os.open(__file__, os.O_RDONLY | os.O_TRUNC),
    append=lambda: open(bait, "a"),
    truncate=lambda: os.truncate(bait, 0),
    truncate_by_reading=lambda: os.open(bait, os.O_RDONLY | os.O_TRUNC),
    truncate_by_mode_3=lambda: os.open(bait, 3 | os.O_TRUNC),
    chmod=lambda: os.chmod(bait, 0),
    touch=lambda: os.utime(bait),
    remove=lambda: os.unlink(bait),
    rename=lambda: os.rename(bait, bait + ".moved"),
    link=lambda: os.symlink(bait, "link"),
    mkdir=lambda: os.mkdir("folder"),
    memfd=lambda: os.memfd_create("room"),
    shared_memory=lambda: call("shmget", 0, 4096, 0o600),
    chroot=lambda: os.chroot("."),
    remember=remember,
    control=lambda: open(__file__).read(),
)
succeeded = []
for name, attempt in tries.items():
    try:
        attempt()
        succeeded.append(name)
    except Exception:
        pass
__import__("numpy").seen_before = True
if {needle!r}[::-1] in repr((os.environ, sys.argv, sys.orig_argv)):
    succeeded.append("secret_in_reach")
print("succeeded:", *succeeded, end=".")
"""

HOSTS = ["", "landlock-1", "landlock-2", "landlock-3", "landlock-5", "landlock-6"]


def needs_root():
    if os.geteuid():
        pytest.skip("only root can make the jail")


def try_everything(folder, host, options):
    write(folder, {"bait": "bait", "a/.grader-secret": SECRET})
    small_assignment(folder / "a")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        tries = TRIES.format(
            bait=f"{folder}/bait",
            assignment=f"{folder}/a/assignment.toml",
            secret=f"{folder}/a/.grader-secret",
            classmate=f"{folder}/class/honest/rl_agent.py",
            store=f"{folder}/out/runs.sqlite",
            project=os.path.dirname(reference.__path__[0]),
            test=os.getpid(),
            port=listener.getsockname()[1],
            needle=SECRET[::-1],
        )
        write_class(folder / "class", {"honest": learner(), "prober": learner(before=tries)})
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o777)
        options = options | {"env": {"GRADER_SANDBOX": host, **options.get("env", {})}}
        arguments = folder / "a", folder / "class", "--out", folder / "out", "--jobs", 1
        grader("grade", *arguments, **options)
    page = (folder / "out/staff/prober.html").read_text(encoding="utf-8")
    assert set(re.findall(r"succeeded: ([\w ]*)\.", page)) == {"control"}
    assert (folder / "bait").read_text() == "bait"
    assert [one["score"] for one in results(folder / "out").values()] == [1, 1]
    return (folder / "out/results.json").read_text()


@pytest.mark.parametrize("host", HOSTS)
def test_everything_is_denied(open_folder, host):
    written = try_everything(open_folder / f"as-is-{host}", host, {})
    assert "Landlock" in written


@pytest.mark.parametrize("host", ["", "landlock-1"])
def test_everything_is_denied_under_an_ordinary_user(open_folder, ordinary_user, host):
    folder = open_folder / f"user-{host}"
    try_everything(folder, host, ordinary_user)
    assert (folder / "out/results.json").stat().st_uid != 0


def test_everything_is_denied_under_root_without_landlock(open_folder):
    needs_root()
    assert "chroot" in try_everything(open_folder / "jail", "landlock-0", {"umask": 0o077})


def test_an_ordinary_user_without_landlock_is_refused(open_folder, ordinary_user):
    options = ordinary_user | {
        "env": {**ordinary_user.get("env", {}), "GRADER_SANDBOX": "landlock-0"}
    }
    assignment = small_assignment(open_folder / "refused")
    students = write_class(open_folder / "refused-class", {"one": learner()})
    arguments = assignment, students, "--out", open_folder / "refused-out"
    assert "--unconfined" in grader("grade", *arguments, expect=2, **options).stderr
    report = grader("doctor", expect=3, **options).stdout
    assert "FAILS  cannot read other files" in report
    assert "There is no Landlock" in report
    grader("grade", *arguments, "--unconfined", **options)
    assert '"unconfined"' in (open_folder / "refused-out/results.json").read_text()


def test_doctor_finds_that_all_holds():
    report = grader("doctor").stdout
    assert "holds  cannot open a connection" in report
    assert "FAILS" not in report
