"""Confines a forked worker on Linux, before it runs any student code.

Files are closed off by Landlock. Root on a kernel without it uses another user instead, inside a chroot
where that is permitted. Either way seccomp and resource limits do the rest.
"""

import ctypes
import os
import resource
from collections.abc import Callable
from pathlib import Path

import landlock
from landlock import FSAccess

from autograder.sandbox import chroot, limits, readable, syscalls

NOBODY = 65534
MEGABYTE = 1024 * 1024


def prepare(
    scratch: Path, packages: list[str], given: list[str], private: list[str], megabytes: int
) -> Callable[[], None]:
    """Do the slow part once, in the server. Each worker calls the function that is returned."""
    secrets = list(map(Path, private))
    python_files = readable.python_files(packages, given, secrets)
    if has_landlock():
        close_files = _with_landlock(scratch, python_files + readable.system_libraries(secrets))
    elif os.geteuid() == 0:
        close_files = _with_another_user(scratch, python_files)
    else:
        raise OSError("this kernel has no Landlock, and only root can change to another user")
    program = syscalls.compile_filter()
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    os.umask(0o022)

    def confine() -> None:
        os.chdir(scratch)
        limits.apply({resource.RLIMIT_AS: in_use + megabytes * MEGABYTE})
        close_files()
        syscalls.restrict(program)

    return confine


def has_landlock() -> bool:
    ctypes.set_errno(0)  # The landlock package takes any errno for its own failure.
    try:
        return bool(landlock.landlock_abi_version() > 0)
    except (OSError, ValueError):  # It raises ValueError on some kernels' version strings.
        return False


def _with_landlock(scratch: Path, readable_paths: list[Path]) -> Callable[[], None]:
    rules = landlock.Ruleset()
    for path in readable_paths:
        if path.exists():
            rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.READ_DIR if path.is_dir() else FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    readable.hide_other_packages()

    def enter() -> None:
        ctypes.set_errno(0)
        rules.apply()
        os.close(rules._fd)  # The server's rules could be widened through it.

    return enter


def _with_another_user(scratch: Path, readable_paths: list[Path]) -> Callable[[], None]:
    """The chroot is the shared one, or else the folder above the scratch folder."""
    scratch.parent.chmod(0o711)
    os.chown(scratch, NOBODY, NOBODY)
    root = None
    if chroot.is_permitted():
        readable.load_system_libraries(readable_paths)
        if not (root := chroot.around(scratch)):
            chroot.build(root := scratch.parent, readable_paths)

    def enter() -> None:
        if root:
            os.chroot(root)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)

    return enter
