"""How often search finds the verse, with and without the index of meanings, and how fast.

uv run python -m benchmarks.search [-v]     # -v lists each query whose first hit is wrong

The queries and their answers are model-labelled. The weights were fitted to search-queries.tsv, and not to
search-held-out.tsv. The same model wrote the topics, the gists and the synonyms, which flatters both sets.
"""

import csv
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from versecue.daemon.finder import Finder
from versecue.daemon.places import Places
from versecue.engine.bible.library import Library
from versecue.engine.meaning.settings import SemanticSettings

TOP = 5


def score(finder: Finder, path: Path) -> None:
    ranks: dict[str, list[int]] = defaultdict(list)
    delays_ms = []
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            began = time.perf_counter()
            found = [str(hit.ref) for hit in finder.find(row["query"], TOP)]
            delays_ms.append((time.perf_counter() - began) * 1000)
            rank = next((place for place, ref in enumerate(found) if ref in row["accept"].split()), TOP)
            ranks[row["kind"]].append(rank)
            if rank and "-v" in sys.argv:
                print(f"    {row['query']}: wanted {row['accept']}, found {' '.join(found)}")
    ranks["all"] = [rank for kind in ranks.values() for rank in kind]
    for kind, places in ranks.items():
        at_1, at_top = (statistics.mean(rank < limit for rank in places) for limit in (1, TOP))
        print(f"  {kind:<11}{len(places):>4} queries   recall at 1 {at_1:.2f}, at {TOP} {at_top:.2f}")
    cuts = statistics.quantiles(delays_ms, n=20)
    print(f"  a query takes {cuts[9]:.0f} ms (median), {cuts[18]:.0f} ms (95th percentile)")


def main() -> None:
    cache = Places.find().cache
    for enabled in (True, False):
        finder = Finder(Library.load(cache), "KJV", SemanticSettings(enabled=enabled), cache)
        finder.find("load the indexes", 1)
        for name in ("search-queries.tsv", "search-held-out.tsv"):
            print(f"{name}, {'with' if enabled else 'without'} the index of meanings")
            score(finder, Path(__file__).parent / "data" / name)


if __name__ == "__main__":
    main()
