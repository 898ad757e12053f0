"""Time and peak memory of `versecue bible add` for a whole Bible in each format, and every verse checked."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.bibles import WRITERS, verses_of
from versecue.daemon.places import Places
from versecue.engine.bible.library import Library

BUDGET_S, BUDGET_MB = 30, 500
DEBIAN_MODULES = Path("/usr/share/sword/mods.d")
VERSECUE = Path(sys.executable).with_name("versecue")


def write(format: str, path: Path) -> None:
    WRITERS[format](verses_of(Library.load(Places.find().cache).get("NHEB")), path)


def measure(label: str, source: Path, home: Path, expected: str | None) -> None:
    began = time.monotonic()
    command = [str(VERSECUE), "bible", "add", str(source), "--name", "TIMED"]
    environment = os.environ | {"VERSECUE_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        _, status, usage = os.wait4(run.pid, 0)
        if status and run.stderr:
            sys.exit(run.stderr.read().decode())
    seconds = time.monotonic() - began
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    library = Library.load(Places.find().cache, home / "bibles")
    texts = library.get("TIMED").texts
    checked = ""
    if expected:
        checked = f", {sum(a != b for a, b in zip(texts, library.get(expected).texts, strict=True))} differ"
    print(
        f"{label:<14}{seconds:5.1f} s ({seconds / BUDGET_S:4.0%} of budget; "
        f"CPU {usage.ru_utime + usage.ru_stime:4.1f} s) {peak_mb:4.0f} MB ({peak_mb / BUDGET_MB:4.0%})"
        f"  {sum(map(bool, texts)):,} verses{checked}"
    )


def main() -> None:
    Library.load(Places.find().cache)
    for format in WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own: a child's peak memory starts from its parent's.
            writer = multiprocessing.Process(target=write, args=(format, Path(folder, "source")))
            writer.start()
            writer.join()
            measure(format, Path(folder, "source"), Path(folder, "home"), expected="NHEB")
    for conf in sorted(DEBIAN_MODULES.glob("*.conf")):
        with tempfile.TemporaryDirectory() as folder:
            measure(conf.stem, conf, Path(folder), expected=None)


if __name__ == "__main__":
    main()
