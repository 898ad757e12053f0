"""`versecue devices`"""

import json
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def devices(
    as_json: Annotated[bool, typer.Option("--json", help="Print each input as a line of JSON.")] = False,
) -> None:
    """List the sound inputs, by the names that audio.device takes."""
    import asyncio

    from versecue.daemon.listening.desk import list_devices

    found = asyncio.run(list_devices())
    if not found and not as_json:
        print("No audio input was found. Plug the desk in and switch it on, or try `versecue run --demo`.")
    width = max((len(device.name) for device in found), default=0)
    for device in found:
        if as_json:
            fields = ("name", "system", "channels", "rate", "default")
            print(json.dumps({field: getattr(device, field) for field in fields}))
        else:
            about = f"{device.channels:>3} channels  {device.rate:>6} Hz  {device.system}"
            print(f"{device.name:<{width}}  {about}{'  (default)' if device.default else ''}")
