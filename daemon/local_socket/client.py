"""Asking the running daemon. It imports little, so that `versecue ctl` starts at once."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from versecue.engine.problems import Problem, Unavailable

MAX_ADDRESS_BYTES = 103  # on macOS; Linux allows 107
PATIENCE_S = 10


class NotRunning(Unavailable):
    """Nothing listens on the socket."""


@contextmanager
def short_address(path: Path) -> Iterator[str]:
    """A name for `path` that fits a socket address, through a temporary link if its own is too long."""
    if len(os.fsencode(path)) <= MAX_ADDRESS_BYTES:
        yield str(path)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir="/tmp") as folder:  # TMPDIR may be as long as the home
        link = Path(folder, "home")
        link.symlink_to(path.parent.absolute())
        yield str(link / path.name)


@contextmanager
def connected(path: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(PATIENCE_S)
        with short_address(path) as address:
            connection.connect(address)
        yield connection


def call(path: Path, method: str, **params: object) -> Any:
    """The result of one JSON-RPC call. The daemon's refusal is raised as a `Problem`."""
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    try:
        with connected(path) as connection, connection.makefile("rb") as replies:
            connection.sendall(json.dumps(request).encode() + b"\n")
            reply = json.loads(replies.readline())
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        raise NotRunning(
            f"VerseCue is not running, or is still starting: nothing answers at {path}.",
            "Start it with `versecue run`, or set VERSECUE_HOME to the folder that it uses.",
        ) from None
    except PermissionError:
        raise Problem(f"Only its owner may open {path}.", "Run this as the user who runs VerseCue.") from None
    except (OSError, ValueError):
        raise Unavailable("VerseCue did not answer.", "Try again, and restart it if this goes on.") from None
    if error := reply.get("error"):
        raise Problem(error["data"]["cause"], error["data"]["cure"])
    return reply["result"]
