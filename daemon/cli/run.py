"""`versecue run`"""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from versecue.engine.problems import Problem

app = typer.Typer()

SWITCH_INTERVAL_S = 0.001  # a thread that builds an index must hand a button press the interpreter quickly


@app.command()
def run(
    source: Annotated[
        str,
        typer.Option(
            "--input",
            metavar="DEVICE|FILE|none",
            help="A sound device, or a file to play in real time. The default is the device in the settings.",
            show_default=False,
        ),
    ] = "",
    demo: Annotated[bool, typer.Option("--demo", help="Play a short sample sermon.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Listen, and put verses on the screens until stopped."""
    # Until the daemon takes these over, it has nothing to reload and nothing to save.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))

    import asyncio
    from contextlib import ExitStack

    from versecue.daemon.home_lock import claim_home
    from versecue.daemon.lifetime import Daemon
    from versecue.daemon.monitoring.json_events import printing_events
    from versecue.daemon.monitoring.logs import logging_to_stderr
    from versecue.daemon.places import Places

    sys.setswitchinterval(SWITCH_INTERVAL_S)
    chosen = _choose(source, demo)
    places = Places.find()
    with claim_home(places), logging_to_stderr(), ExitStack() as views:
        daemon = Daemon(places, chosen)
        if as_json:
            views.enter_context(printing_events(daemon.hub))
        elif sys.stdout and sys.stdout.isatty():
            from versecue.daemon.monitoring.terminal import Terminal

            views.enter_context(Terminal(daemon.hub).showing())
        asyncio.new_event_loop().run_until_complete(daemon.run())
    os._exit(0)  # a download or an index may still be at work in a thread; both can be resumed


def _choose(source: str, demo: bool) -> Path | str | None:
    from versecue.daemon.listening import demo_file

    if demo and source:
        raise Problem("--demo and --input both say what to listen to.", "Give only one of them.")
    if demo:
        return demo_file()
    if source.lower() == "none":
        return None
    if not names_a_file(source):
        return source
    from versecue.engine.speech.recording import check_recording  # FFmpeg is large

    path = Path(os.path.expanduser(source))
    check_recording(path)
    return path


def names_a_file(text: str) -> bool:
    """Devices have dots and slashes too: "desk.monitor", "USB 2.0", "Mic/Line"."""
    suffix = os.path.splitext(text)[1][1:]
    has_suffix = 2 <= len(suffix) <= 4 and suffix.isalnum() and not suffix.isdigit()
    in_folder = text.startswith(("/", "~", "./", "../")) or os.path.isdir(os.path.dirname(text))
    return has_suffix or in_folder or os.path.isfile(text)
