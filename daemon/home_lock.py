"""One daemon for each home."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from versecue.daemon.places import Places
from versecue.engine.problems import Problem


@contextmanager
def claim_home(places: Places) -> Iterator[None]:
    """Raise `Problem` at once if another daemon has this home.

    The lock is the kernel's, on the folder itself: it ends with the process, however that ends, and
    needs nothing written. A home that cannot be made or locked does not stop the service.
    """
    with ExitStack() as stack:
        try:
            places.state.mkdir(parents=True, exist_ok=True)
            folder = os.open(places.state, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Problem(
                f"VerseCue is already running in {places.state}.",
                "See it with `versecue status`. Stop it first, or give this one another VERSECUE_HOME.",
            ) from None
        except OSError:
            pass
        yield


def is_claimed(places: Places) -> bool:
    try:
        with claim_home(places):
            return False
    except Problem:
        return True
