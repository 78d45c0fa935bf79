"""The system calls that a submission may make. Every other one fails with EPERM.

Landlock does not cover chmod, fork, memfd, fallocate or prlimit, nor signals and sockets before
its sixth version, and the jail covers none of them.
"""

import contextlib
import errno
import fcntl
import os
import signal
import socket
import struct
import termios

from seccompy import Action, CmpOp, Filter, syscall_nr

_ALWAYS = """
    read write futex mmap munmap mremap mprotect madvise brk close lseek readv writev pread64 dup
    dup2 dup3 pipe pipe2 getdents64 getcwd chdir fchdir stat lstat fstat newfstatat statx access
    faccessat faccessat2 readlink readlinkat poll ppoll select pselect6 epoll_create1 epoll_ctl
    epoll_wait epoll_pwait sendto recvfrom getsockname rt_sigaction rt_sigprocmask rt_sigreturn
    rt_sigtimedwait rt_sigsuspend sigaltstack alarm setitimer getitimer pause restart_syscall
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getrlimit getpid gettid getppid getuid geteuid getgid getegid uname getrandom getcpu
    sched_yield sched_getaffinity set_robust_list set_tid_address rseq exit exit_group
""".split()

_CLONE_THREAD = 0x10000
_INT = 0xFFFFFFFF
_OPEN_FLAGS_ARGUMENT = {"open": 1, "openat": 2}
_SIGNAL_ARGUMENT = {"kill": 1, "tgkill": 2}
_ANY_PID = 0x7ACE_D1CE
"""Stands for the child's id until that is known. No process can have it."""
_OPERAND = struct.Struct("=I")


def allow_list() -> bytes:
    """As a program for seccomp."""
    rules = Filter(Action.ERRNO | errno.EPERM)
    for name in filter(_exists, _ALWAYS):
        rules.allow(name)
    for name in filter(_exists, _OPEN_FLAGS_ARGUMENT):
        _allow_opening(rules, name, _OPEN_FLAGS_ARGUMENT[name])
    for name, number in _SIGNAL_ARGUMENT.items():
        _allow_signalling_itself(rules, name, number)
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # Its flags are out of sight; libc falls back on clone.
    rules.allow("prlimit64", args={0: 0, 2: 0})  # Reading one's own limits.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.allow("fcntl", args={1: command})
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        rules.allow("ioctl", args={1: request})
    rules.errno("ioctl", errno.ENOTTY)
    # asyncio wakes itself through a connected pair, which can reach no address.
    stream = (1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, 0xF)
    rules.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), stream])
    return rules.program


def for_process(program: bytes, pid: int) -> bytes:
    """The compiled `allow_list`, with this id in it. Compiling anew would slow each run."""
    return program.replace(_OPERAND.pack(_ANY_PID), _OPERAND.pack(pid))


def _allow_signalling_itself(rules: Filter, name: str, number: int) -> None:
    """Never with SIGKILL, which must mean a fault of the host."""
    rules.errno(name, errno.EPERM, args=[(number, CmpOp.MASKED_EQ, signal.SIGKILL, _INT)])
    rules.allow(name, args={0: _ANY_PID})


def _allow_opening(rules: Filter, name: str, flags: int) -> None:
    """Before its third version, Landlock lets these two kinds of opening truncate a file."""
    truncating_read = (flags, CmpOp.MASKED_EQ, os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE)
    rules.errno(name, errno.EACCES, args=[truncating_read])
    rules.errno(name, errno.EACCES, args=[(flags, CmpOp.MASKED_EQ, 3, 3)])
    rules.allow(name)


def _exists(name: str) -> bool:
    """Older calls, such as `open` and `poll`, are absent on Arm."""
    with contextlib.suppress(ValueError):
        return syscall_nr(name) >= 0
    return False
