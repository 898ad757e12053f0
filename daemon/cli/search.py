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
    for query in _lines() if batch else [" ".join(text)]:
        hits = finder.find(query, top)
        if as_json:
            print(json.dumps([hit.as_json() for hit in hits]), flush=True)
            continue
        lines = [f"{hit.ref.label} ({hit.translation})  {hit.text}" for hit in hits] or ["No verse matches."]
        print("\n".join([f"> {query}", *lines, ""] if batch else lines), flush=True)


def _lines() -> Iterator[str]:
    stream = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    encoding = json.detect_encoding(stream.peek(4))  # a list that was saved on Windows may be UTF-16
    for line in io.TextIOWrapper(stream, encoding, errors="replace"):
        yield line.removesuffix("\n")
