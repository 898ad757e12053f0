"""`versecue search`"""

import io
import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def search(
    text: Annotated[
        list[str], typer.Argument(help="A reference, some words or a subject; - reads one a line")
    ],
    top: Annotated[int, typer.Option(min=1, help="How many verses to list")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array for each query")] = False,
) -> None:
    """Find verses by reference, wording or meaning."""
    from versecue.daemon.finder import Finder

    finder, batch = Finder.configured(), text == ["-"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # verses have curly quotes, and a terminal may lack them
    for query in _lines() if batch else [" ".join(text)]:
        hits = finder.find(query, top)
        if as_json:
            print(json.dumps([hit.as_json() for hit in hits]), flush=True)
            continue
        lines = [f"{hit.ref.label} ({hit.translation})  {hit.text}" for hit in hits] or ["No verse matches."]
        print("\n".join([f"> {query}", *lines, ""] if batch else lines), flush=True)


def _lines() -> Iterator[str]:
    for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace"):
        yield line.removesuffix("\n")
