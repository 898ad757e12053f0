"""What every rig of real programs needs."""

import contextlib
import itertools
import os
import shutil
import socket
import time

import pytest

FIRST_PORT, PORTS_EACH, MOST_WORKERS = 12000, 2500, 8


def require(*programs):
    """A laptop may lack a program; CI may not."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")


def _own_ports():
    """Below those that the system hands out, and apart from other workers', so nobody takes one first."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    first = FIRST_PORT + worker % MOST_WORKERS * PORTS_EACH
    ports = itertools.cycle(range(first, first + PORTS_EACH))
    return itertools.islice(ports, os.getpid() * 97 % PORTS_EACH, None)


_PORTS = _own_ports()


def free_port(kind=socket.SOCK_STREAM):
    for port in itertools.islice(_PORTS, PORTS_EACH):
        with contextlib.suppress(OSError), socket.socket(socket.AF_INET, kind) as probe:
            probe.bind(("127.0.0.1", port))
            return port
    pytest.fail("no port is free")


def wait_for(condition, patience_s=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
