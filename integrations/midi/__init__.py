"""Commands from MIDI pads, faders and consoles, and lights back to them."""

from pathlib import Path

from pydantic import Field

from versecue.engine.section import Section
from versecue.integrations.control.surface import Surface
from versecue.integrations.link import Link
from versecue.integrations.midi.booth import Booth
from versecue.integrations.midi.driver import Driver
from versecue.integrations.midi.shelf import Shelf


class Config(Section):
    folder: Path = Field(Path("midi"), description="The folder of your own mapping files")
    ports: dict[str, str] = Field(
        {}, description='Part of a port\'s name = the mapping to use for it, or "off" to leave it alone'
    )


async def run(config: Config, link: Link) -> None:
    async with Driver.start() as driver:
        surface = Surface("MIDI", link)
        booth = Booth(Shelf(config.folder, config.ports), driver, surface)
        try:
            await surface.serve(booth.listen(), booth.keep_lit(), booth.keep_mapped())
        finally:
            booth.leave()
