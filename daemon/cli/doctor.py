"""`versecue doctor`"""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def doctor(
    bundle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a redacted file for a bug report.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each finding as a line of JSON.")] = False,
) -> None:
    """Check the settings, sound, models, MIDI and outputs, and say how to mend what is wrong."""
    os.environ["HF_HUB_OFFLINE"] = "1"  # a missing model is a finding, not a download

    from versecue.daemon.checkup.bundle import write_bundle
    from versecue.daemon.checkup.doctor import examine
    from versecue.daemon.checkup.findings import as_text, has_failed
    from versecue.daemon.places import Places

    places, findings = Places.find(), []
    for name, health in examine(places):
        findings.append((name, health))
        print(json.dumps({"name": name, **asdict(health)}) if as_json else as_text(name, health), flush=True)
    if bundle:
        write_bundle(bundle, findings, places)
        print(f"Wrote {bundle}. Read it before you send it.", file=sys.stderr)
    if failed := [name for name, health in findings if has_failed(health)]:
        sys.exit(f"Needs mending: {', '.join(failed)}.")
