"""How fast Terra loads and answers, against a plain loop in the same run.

uv run python -m benchmarks.terra [NAMES]     # and ten times as many; 100,000 by default
"""

import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from multiprocessing import get_context
from pathlib import Path

import psutil

from benchmarks import terra_literal
from versecue.engine.terra import RULES, Memory, build

TOP = 10
QUERIES = 40
SYLLABLES = [start + end for start in [*"bcdfghjklmnprstvz", "ch", "st", "gr"] for end in "aeiouáy"]


def made_up_names(count: int, prefix: str = "") -> list[str]:
    """Titles of two to four words, where a few words are very common, as in a song list."""
    rng = random.Random(1)
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 4))).title() for _ in range(20_000)]
    names: dict[str, None] = {}
    while len(names) < count:
        chosen = [words[int(len(words) * rng.random() ** 3)] for _ in range(rng.randint(2, 4))]
        names[prefix + " ".join(chosen)] = None
    return list(names)


def misspelt(names: list[str]) -> list[str]:
    """Half are a letter away from a name; half are like none, which leaves the least to prune."""
    rng = random.Random(2)
    near = [name[:2] + "x" + name[3:] for name in rng.sample(names, QUERIES // 2)]
    return near + [name[::-1] for name in near]


def measure(path: Path, queries: list[str]) -> dict[str, float]:
    """Run in a fresh process, so that the growth in memory is the memory's own."""
    before = psutil.Process().memory_info().rss
    began = time.perf_counter()
    memory = Memory.load(path)
    figures = {"load s": time.perf_counter() - began}
    figures["memory MB"] = (psutil.Process().memory_info().rss - before) / 2**20
    for rule in RULES:
        times = []
        for query in queries:
            began = time.perf_counter()
            memory.query(query, rule, TOP)
            times.append((time.perf_counter() - began) * 1000)
        figures[f"{rule} median ms"] = statistics.median(times)
        figures[f"{rule} worst ms"] = max(times)
    return figures


def report(title: str, names: list[str], path: Path) -> dict[str, float]:
    build(names, path)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        figures = pool.submit(measure, path, misspelt(names)).result()
    print(f"{title}: " + ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))
    return figures


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.terra")
        names = made_up_names(count)
        small = report(f"{count:,} names", names, path)
        memory, query = Memory.load(path), misspelt(names)[0]
        for rule in RULES:
            began = time.perf_counter()
            expected = terra_literal.rank(query, names, rule, TOP)
            loop_ms = (time.perf_counter() - began) * 1000
            assert [astuple(match) for match in memory.query(query, rule, TOP)] == expected
            ratio = loop_ms / small[f"{rule} median ms"]
            print(f"  {rule}: a plain loop gives the same in {loop_ms:.0f} ms, {ratio:.0f} times as long")
        report(
            "The same, all tied on their first 16 bytes",
            made_up_names(count, "Hymns Ancient and Modern "),
            path,
        )
        large = report(f"{count * 10:,} names", made_up_names(count * 10), path)
        print("  growth: " + ", ".join(f"{name} x{large[name] / small[name]:.1f}" for name in small))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
