"""Static checks of a unit with the real systemd-analyze, and a notify socket. No service manager runs."""

import contextlib
import os
import socket
import subprocess
import tempfile
import threading

from tests.support.rigs import require


@contextlib.contextmanager
def notify_socket():
    """Gives a service's environment, and the list of all that it has said. The list is whole afterwards."""
    told = []
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as ear:
        ear.bind(address := f"{folder}/notify")
        reader = threading.Thread(target=told.extend, args=[iter(lambda: ear.recv(999).decode(), "")])
        reader.start()
        try:
            yield {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "300000"}, told
        finally:
            ear.sendto(b"", address)
            reader.join()


def analyze(unit, *arguments):
    require("systemd-analyze")
    env = {**os.environ, "XDG_RUNTIME_DIR": str(unit.parent)}
    return subprocess.run(["systemd-analyze", *arguments, unit], env=env, text=True, capture_output=True)


def verify(unit, *scope):
    """Without --recursive-errors=no, a misspelt key only warns."""
    return analyze(unit, *scope, "verify", "--recursive-errors=no")


def exposure(unit):
    """From 0, locked down, to 10."""
    verdict = analyze(unit, "security", "--offline=true").stdout.strip().splitlines()[-1]
    return float(verdict.split(": ")[-1].split()[0])
