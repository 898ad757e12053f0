"""A child process's end of its pipes to the daemon. Each message is a length and a pickle."""

import ctypes
import os
import pickle
import signal
import struct
import sys
import threading
import time
from typing import Any

HEADER = struct.Struct("<I")
_PR_SET_PDEATHSIG = 1


def packed(message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(len(body)) + body


class Parent:
    """Making one ties this process's life to its parent's."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what a library prints must not land among the messages
        if sys.platform == "linux":  # this works even when the process is stopped, or stuck in a driver
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        else:
            threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()

    def send(self, message: object) -> None:
        try:
            self._output.write(packed(message))
            self._output.flush()
        except BrokenPipeError:
            os._exit(0)

    def receive(self) -> Any:
        try:
            (size,) = HEADER.unpack(sys.stdin.buffer.read(HEADER.size))
            return pickle.loads(sys.stdin.buffer.read(size))
        except (struct.error, EOFError, pickle.UnpicklingError):
            os._exit(0)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
