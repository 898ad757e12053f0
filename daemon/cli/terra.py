"""`versecue terra`: build, verify and query memories, with no daemon."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from versecue.engine.problems import Problem

if TYPE_CHECKING:
    from versecue.engine.terra import Match

app = typer.Typer()
commands = typer.Typer(help="Find the closest name in a list, the same way every time.", no_args_is_help=True)
app.add_typer(commands, name="terra")


class RuleName(StrEnum):
    simple = "simple"
    extended = "extended"


@commands.command()
def build(
    names: Annotated[Path, typer.Argument(metavar="LIST", help="A text file with one name a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The memory file to write.")],
    extend: Annotated[Path | None, typer.Option(help="A memory whose records come first.")] = None,
) -> None:
    """Make a memory from a list of names."""
    from versecue.daemon.local_socket.memories import as_problems
    from versecue.engine import terra

    with as_problems():
        lines = terra.read_list(names)
        if output.exists() and output.samefile(names):
            raise Problem(f"The memory would overwrite its own list, {names}.", "Give -o another name.")
        built = terra.build(lines, output, extend)
    for line in built.left_out:
        shown = f" {line.text[:40]!r}" if line.text else ""
        print(f"Left out line {line.line}{shown}: {line.why}.", file=sys.stderr)
    print(f"{output}: {built.names} names, SHA-256 {built.sha256}")


@commands.command()
def verify(file: Path) -> None:
    """Check that a memory is whole and unaltered."""
    from versecue.daemon.local_socket.memories import as_problems
    from versecue.engine.terra import Memory

    with as_problems():
        memory = Memory.load(file)
    print(f"{file}: verified, {len(memory)} names, SHA-256 {memory.sha256}")


@commands.command()
def query(
    text: str,
    memory: Annotated[Path | None, typer.Option(help="A memory file. Without it, the Bible's books.")] = None,
    rule: Annotated[RuleName, typer.Option(help='Use extended for "did they mean".')] = RuleName.simple,
    top: Annotated[int, typer.Option(min=1, help="How many names to give.")] = 10,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print what the local socket would answer.")
    ] = False,
) -> None:
    """Find the names closest to TEXT, and show why."""
    from versecue.daemon.local_socket import memories
    from versecue.engine.terra import Memory

    with memories.as_problems():
        opened = memories.books() if memory is None else Memory.load(memory)
        matches = opened.query(text, rule.value, top)
    if as_json:
        print(json.dumps(memories.as_json(opened, rule.value, matches)))
    else:
        _print_table(matches, rule)
        print(f"Rule {rule}, memory SHA-256 {opened.sha256}")


def _print_table(matches: "list[Match]", rule: RuleName) -> None:
    from versecue.engine.terra import METRICS

    names = [metric.removesuffix("_pct") for metric in METRICS]
    print(*(f"{name:>6}" for name in [*names, "winner"]), f" {'won by':<7}", "text")
    for match in matches:
        scores = [getattr(match, metric) for metric in METRICS]
        won_by = "mean" if rule is RuleName.extended else names[scores.index(match.winner_pct)]
        # A stored text may hold control characters, which a terminal would obey.
        text = match.text if match.text.isprintable() else repr(match.text)
        print(*(f"{score:6.4f}" for score in [*scores, match.winner_pct]), f" {won_by:<7}", text)
