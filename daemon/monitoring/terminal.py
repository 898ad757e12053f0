"""What `run` shows in a terminal: the level, the words and the verse."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from versecue.daemon.hub import Hub, Witness
from versecue.engine.events import Event, Transcript
from versecue.engine.state import State

FRAMES_PER_S = 8
METER_CELLS = 30
QUIETEST_DB = -60.0
LOUD_DB = -3.0
LABEL_CELLS = 8
SUGGESTIONS = 3


class Terminal(Witness):
    """It is drawn from rich's own thread, so a stalled terminal stalls nothing else."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._console = Console()
        self._state = hub.state
        self._said = ""
        self._saying = ""

    @contextmanager
    def showing(self) -> Iterator[None]:
        self._hub.witnesses.append(self)
        with Live(
            console=self._console, get_renderable=self.frame, refresh_per_second=FRAMES_PER_S, transient=True
        ):
            yield

    def published(self, events: list[Event]) -> None:
        self._state = self._hub.state
        for event in events:
            if isinstance(event, Transcript):
                self._said, self._saying = (event.text, "") if event.final else (self._said, event.text)

    def frame(self) -> RenderableType:
        state = self._state
        rows = Table.grid(padding=(0, 1))
        rows.add_column(style="dim", width=LABEL_CELLS, no_wrap=True)
        rows.add_column()
        rows.add_row("Level", _meter(self._hub.level_db))
        rows.add_row("Words", self._words())
        rows.add_row("Queue", Text("   ".join(each.ref.label for each in state.queue[:SUGGESTIONS])))
        rows.add_row("Mode", Text(_manner(state)))
        for name, health in self._hub.healths.copy().items():
            if health.faulty or health.state == "starting":
                detail = f"{health.cause} {health.cure}".strip() or health.state
                rows.add_row(name, Text(detail, style="yellow" if health.faulty else "dim"))
        return Group(_screen(state), rows)

    def _words(self) -> Text:
        words = Text.assemble((self._said, "dim"), " " if self._said else "", self._saying)
        return words[-max(10, self._console.width - LABEL_CELLS - 2) :]


def _screen(state: State) -> Panel:
    if (slide := state.live) is None:
        return Panel(Text("Nothing on the screen", style="dim"), border_style="dim")
    title = Text(slide.caption if state.on_air else f"{slide.caption}, off air", style="bold")
    colour = "green" if state.on_air else "dim"
    return Panel(Text(slide.wording.text), title=title, title_align="left", border_style=colour)


def _meter(level_db: float) -> Text:
    lit = round(METER_CELLS * min(1.0, max(0.0, 1 - level_db / QUIETEST_DB)))
    bar = ("█" * lit, "red" if level_db > LOUD_DB else "green")
    return Text.assemble(bar, ("·" * (METER_CELLS - lit), "dim"), f" {level_db:.0f} dB")


def _manner(state: State) -> str:
    flags = ["held"] * state.hold + ["not listening"] * (not state.listening)
    return ", ".join([state.mode, f"threshold {state.threshold:.2f}", *flags, *state.restraints])
