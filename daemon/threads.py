"""Slow, blocking work that must not hold up the event loop or the exit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

POOL_THREADS = 6


def full_pool() -> ThreadPoolExecutor:
    """For `asyncio.to_thread`. With all its threads started, their number says whether any leak."""
    pool, all_started = ThreadPoolExecutor(POOL_THREADS), threading.Barrier(POOL_THREADS)
    for _ in range(POOL_THREADS):
        pool.submit(all_started.wait)
    return pool


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but the process does not wait for abandoned work when it ends."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
