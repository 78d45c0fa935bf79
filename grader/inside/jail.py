"""What root does where there is no Landlock: a chroot that holds only what may be read.

Dropping to another user alone would leave every world-readable maze and submission open, and
could close the folder that Python lives in.
"""

import contextlib
import os
import shutil
import stat

_FIRST_UID = 60_000
_UIDS = 5_000
_UNUSED = shutil.ignore_patterns("tests", "*.opt-?.pyc", "*.a", "*.pyi", "config-3.*")


def build(root: str, readable: list[str]) -> None:
    """Copy each readable path to the same place under `root`."""
    os.umask(0o022)
    for path in readable:
        target = root + path
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if os.path.isdir(path):
            shutil.copytree(path, target, ignore=_UNUSED, copy_function=_copy, dirs_exist_ok=True)
        else:
            _copy(path, target)
    os.mkdir(root + "/dev")
    with contextlib.suppress(
        PermissionError
    ):  # Few submissions use it, and not all hosts allow it.
        os.mknod(root + os.devnull, stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        os.chmod(root + os.devnull, 0o666)
    for folder, _, _ in os.walk(root):
        os.chmod(folder, 0o755)


def enter(root: str) -> None:
    uid = _FIRST_UID + os.getppid() % _UIDS
    os.chroot(root)
    os.chdir("/")
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


def _copy(source: str, target: str) -> None:
    shutil.copy2(source, target)  # Cached bytecode is valid only if the time is kept.
    os.chmod(target, 0o755)
