import os
import sys
from importlib.util import find_spec

import pytest

from sandbox.machine import MACOS, ROOT, UNCONFINED, USER, Machine


@pytest.fixture(scope="session")
def machines():
    started = {}

    def get(kind):
        possible = {"linux": [USER, MACOS, UNCONFINED], "darwin": [MACOS, UNCONFINED]}.get(sys.platform, [])
        if kind == MACOS and not find_spec("nono_py"):
            pytest.skip("nono is not installed")
        if kind not in possible and not (kind == ROOT and sys.platform == "linux" and os.geteuid() == 0):
            pytest.skip(f"cannot be {kind} here")
        if kind not in started:
            started[kind] = Machine(kind)
        return started[kind]

    yield get
    for machine in started.values():
        machine.close()


@pytest.fixture(params=[ROOT, USER, MACOS])
def machine(request, machines):
    return machines(request.param)


@pytest.fixture
def unconfined(machines):
    return machines(UNCONFINED)
