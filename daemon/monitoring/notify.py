"""sd_notify(3): what systemd hears from a Type=notify service."""

import os
import socket
from collections.abc import Mapping
from contextlib import suppress

from versecue.integrations.link import Health

PINGS_PER_TIMEOUT = 3
LAST_WORD_PATIENCE_S = 0.25


class Notifier:
    """Does nothing outside systemd, and needs no wall clock.

    The socket holds as few as ten messages, so one that does not fit is sent again at the next tick.
    """

    def __init__(self) -> None:
        # Taken out of the environment, so that no child process speaks for us.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        self._timeout_s = int(microseconds) / 1e6 if microseconds.isdecimal() else 0.0
        self._next_ping = 0.0
        self._status = ""
        self._serving = self._announced = False

    def ready(self) -> None:
        self._serving = True

    def stopping(self) -> None:
        self._serving = False
        self._send("STOPPING=1", LAST_WORD_PATIENCE_S)

    def alive(self, t: float, healths: Mapping[str, Health]) -> None:
        """Call it whenever the pipeline has proved to be working. A faulty part is only a status line."""
        if not self._serving:
            return
        self._announced = self._announced or self._send("READY=1")
        if self._timeout_s and t >= self._next_ping and self._send("WATCHDOG=1"):
            self._next_ping = t + self._timeout_s / PINGS_PER_TIMEOUT
        faulty = ", ".join(name for name, health in healths.items() if health.faulty)
        status = f"Running; needs attention: {faulty}" if faulty else "Running"
        if status != self._status and self._send(f"STATUS={status}"):
            self._status = status

    def _send(self, message: str, patience_s: float = 0.0) -> bool:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.settimeout(patience_s)
                sender.connect(self._address)
                sender.send(message.encode())
                return True
        return False
