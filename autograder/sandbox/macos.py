"""Confines a spawned worker on macOS, with Seatbelt through the nono library.

The tests run this module on Linux too. There nono uses Landlock, and seccomp takes the place of SEATBELT_RULES.
RLIMIT_AS does not work on macOS, so memory is limited only by the grader's watch on the worker.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from autograder.sandbox import limits, readable

# The kit keeps no audit log, and loading that part of nono would take a third of each worker's start.
sys.modules.setdefault("nono_py.audit", ModuleType("nono_py.audit"))

import nono_py as nono  # noqa: E402

SYSTEM_LIBRARIES = ("/usr/lib", "/System/Library/Frameworks", "/System/Library/PrivateFrameworks")

# nono's profile denies by default, but then allows all of these. It puts our rules after that, and the last one wins.
SEATBELT_RULES = (
    "(deny process-fork)",
    "(deny process-exec*)",
    "(deny signal)",
    "(deny mach-lookup)",  # A system service could open a file or an address on the worker's behalf.
    "(deny mach-per-user-lookup)",
    "(deny mach-task-name)",
    # nono allows these three by name, and a denial with a wildcard is reported not to override that.
    "(deny ipc-posix-shm-read-data)",
    "(deny ipc-posix-shm-write-data)",
    "(deny ipc-posix-shm-write-create)",
    "(deny pseudo-tty)",
    "(deny file-link)",
    "(deny file-write-create (vnode-type SYMLINK))",
    # It takes both denials to hide another process's environment.
    "(deny process-info*)",
    "(allow process-info* (target self))",
    '(deny sysctl-read (sysctl-name-prefix "kern.proc"))',
    # nono allows the name resolver's socket after our rules, so the system call itself is denied.
    "(deny syscall-unix (syscall-number SYS_socket))",
    # With these, a worker could end in a way that looks like a kill from outside.
    "(deny syscall-unix (syscall-number SYS_kill SYS___pthread_kill SYS_setrlimit))",
)


def prepare(
    scratch: Path, packages: list[str], given: list[str], private: list[str], megabytes: int
) -> Callable[[], None]:
    secrets = list(map(Path, private))
    places = readable.python_files(packages, given, secrets)
    readable.load_system_libraries(places)  # Homebrew keeps them outside SYSTEM_LIBRARIES.
    rules = nono.CapabilitySet()
    if sys.platform == "darwin":
        places += map(Path, SYSTEM_LIBRARIES)
        for rule in SEATBELT_RULES:
            rules.platform_rule(rule)
    for path in filter(Path.exists, places):
        (rules.allow_path if path.is_dir() else rules.allow_file)(str(path), nono.AccessMode.READ)
    rules.allow_file(os.devnull, nono.AccessMode.READ_WRITE)
    rules.allow_path(str(scratch), nono.AccessMode.READ_WRITE)
    rules.block_network()
    readable.hide_other_packages()

    def confine() -> None:
        os.chdir(scratch)
        limits.apply({})
        if sys.platform == "darwin":
            nono.apply(rules)
        else:
            from autograder.sandbox import syscalls

            program = syscalls.compile_filter()
            nono.apply(rules)
            syscalls.restrict(program)

    return confine
