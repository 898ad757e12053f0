"""How many CPU threads recognition uses.

Threads wait for one another, so several are faster than one only while each has a core to itself. On a
computer that is also streaming the service they take twice as long.
"""

import os
import statistics
from collections import deque

JUDGED_PASSES = 5
SHORTEST_PASS_S = 0.05
LEAST_CORES_GOT = 1.2  # CPU time over wall time; below this, one thread would have been as fast
FIRST_RETRY_S, LAST_RETRY_S = 30.0, 960.0


def most_threads() -> int:
    """Short windows gain little from more than four."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 4 if cores >= 8 else 2)


class Governor:
    """Backs off to one thread while the computer is busy, and tries more again now and then."""

    def __init__(self, most: int) -> None:
        self.threads = self._most = most
        self._cores_got: deque[float] = deque(maxlen=JUDGED_PASSES)
        self._retry_s = FIRST_RETRY_S
        self._retry_at = 0.0

    def worked(self, t: float, wall_s: float, cpu_s: float) -> None:
        if wall_s < SHORTEST_PASS_S:  # no pass was made, so there is time to change
            if self.threads == 1 and t >= self._retry_at:
                self.threads = self._most
        elif self.threads > 1:
            self._cores_got.append(cpu_s / wall_s)
            if len(self._cores_got) == JUDGED_PASSES and statistics.median(self._cores_got) < LEAST_CORES_GOT:
                self.threads, self._retry_at = 1, t + self._retry_s
                self._retry_s = min(2 * self._retry_s, LAST_RETRY_S)
                self._cores_got.clear()
