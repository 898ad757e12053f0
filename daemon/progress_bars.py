"""Progress on standard error: bars in a terminal, and a line for each tenth anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from versecue.engine.progress import Progress


@contextmanager
def progress_on_stderr() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
    )
    bars = rich.Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    tasks: dict[str, rich.TaskID] = {}

    def show(what: str, done: int, total: int) -> None:
        if what not in tasks:
            tasks[what] = bars.add_task(what)
            bars.start()
        bars.update(tasks[what], completed=done, total=total or None)

    try:
        yield show
    finally:
        if tasks:
            bars.stop()


def _lines() -> Progress:
    last: dict[str, int] = {}

    def show(what: str, done: int, total: int) -> None:
        if (tenths := done * 10 // max(total, done, 1)) != last.get(what):
            last[what] = tenths
            print(f"{what}: {tenths * 10}%", file=sys.stderr, flush=True)

    return show
