"""Confines a forked child. All that can be is prepared once, in the warm process.

Any call that fails here ends the child before it reports READY, which is a fault of the host.
"""

import ctypes
import math
import os
import resource
import signal
from typing import Any

import landlockpy
import seccompy
from landlockpy import AccessFS

from grader.inside import jail, syscalls
from grader.inside.imports import Library
from grader.inside.wire import SUBMISSION

_libc = ctypes.CDLL(None, use_errno=True)
_capset, _prctl, _syscall = _libc.capset, _libc.prctl, _libc.syscall
_syscall.argtypes = [ctypes.c_long] * 3
_prctl.argtypes = ctypes.c_int, *[ctypes.c_ulong] * 4
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_LANDLOCK_RESTRICT_SELF = 446  # On x86-64 and on Arm, the processors that `seccompy` knows.
_CAPABILITY_HEADER = (ctypes.c_uint32 * 2)(0x20080522, 0)  # Version 3, this process.
_NO_CAPABILITIES = (ctypes.c_uint32 * 6)()
_DESCRIPTORS = 64
_CPU_BACKSTOP = 10
"""How many times the parent's limit the kernel allows. It counts sampled ticks, which on a busy
machine can run far ahead of the exact time, so it must never be the first to step in."""


class Confinement:
    """The strongest protection that the host gives, with Landlock held to version `max_abi`."""

    def __init__(self, root: str, library: Library, max_abi: int) -> None:
        self._root = root
        self._warm = os.getpid()
        self._filter = syscalls.allow_list() if _has_seccomp() else None
        abi = min(max_abi, _landlock_version()) if self._filter else 0
        self._jailed = bool(self._filter and not abi and os.geteuid() == 0)
        self._ruleset = _ruleset(os.path.join(root, SUBMISSION), library, abi) if abi else None
        if self._jailed:
            jail.build(root, library.readable())
        self.protection = {"landlock": abi, "seccomp": bool(self._filter), "jail": self._jailed}

    def apply(self, begin: dict[str, Any]) -> str:
        """Confine this process for good, and return its submission's folder."""
        _set_limits(begin["cpu_seconds"], begin["memory_mb"])
        if self._jailed:
            jail.enter(self._root)
        _check(_capset(_CAPABILITY_HEADER, _NO_CAPABILITIES))
        die_with_parent(self._warm)  # After the change of user, which clears it.
        if self._filter:
            _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
            if self._ruleset:  # The library's own call takes three times as long in a new process.
                _check(_syscall(_LANDLOCK_RESTRICT_SELF, self._ruleset.fileno(), 0))
                self._ruleset.close()
            _load_filter(syscalls.for_process(self._filter, os.getpid()))
        return os.path.join("/" if self._jailed else self._root, SUBMISSION)


def die_with_parent(parent: int) -> None:
    _check(_prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0))
    if os.getppid() != parent:
        os._exit(1)


class _Program(ctypes.Structure):
    """`struct sock_fprog`, in seccomp(2)."""

    _fields_ = (("len", ctypes.c_ushort), ("filter", ctypes.c_char_p))


def _load_filter(instructions: bytes) -> None:
    program = _Program(len(instructions) // _INSTRUCTION_BYTES, instructions)
    _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0))


def _has_seccomp() -> bool:
    try:
        return bool(seccompy.audit_arch()) and seccompy.supported()
    except OSError:  # Another processor, or an outer sandbox that refuses the question.
        return False


def _landlock_version() -> int:
    try:
        return landlockpy.abi_version()
    except OSError:  # An outer sandbox refuses the question.
        return 0


def _ruleset(submission: str, library: Library, abi: int) -> landlockpy.Ruleset:
    ruleset = landlockpy.Ruleset(
        handled_fs=landlockpy.fs_for_abi(abi),
        handled_net=landlockpy.net_for_abi(abi),
        scoped=landlockpy.scope_for_abi(abi),
    )
    for folder in (submission, *library.folders_to_list()):
        ruleset.allow_path(folder, AccessFS.READ_DIR)
    for path in (submission, *library.readable()):
        ruleset.allow_path(path, AccessFS.READ_FILE)
    ruleset.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
    return ruleset


def _set_limits(cpu_seconds: float, memory_mb: int) -> None:
    with open("/proc/self/statm", "rb", buffering=0) as statm:
        mapped = int(statm.read(100).split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: mapped + (memory_mb << 20),
        resource.RLIMIT_CPU: math.ceil(cpu_seconds) * _CPU_BACKSTOP,
        resource.RLIMIT_NOFILE: _DESCRIPTORS,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
