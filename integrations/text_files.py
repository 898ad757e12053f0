"""The verse in text files, for any program that can watch one."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from versecue.engine.section import Section
from versecue.engine.state import Slide
from versecue.integrations.common.files import write_files
from versecue.integrations.common.following import drive
from versecue.integrations.common.templates import Template, fill_each
from versecue.integrations.link import Health, Link


def _check_names(files: dict[str, str]) -> dict[str, str]:
    if not all(re.fullmatch(r'[^./\\:*?"<>|\0][^/\\:*?"<>|\0]{0,99}', name) for name in files):
        raise ValueError('give plain file names, such as "verse.txt", with no folder')
    return files


class Config(Section):
    folder: Path = Field(description="Where the files are written", examples=["~/Documents/VerseCue"])
    files: Annotated[dict[str, Template], AfterValidator(_check_names)] = Field(
        {"verse.txt": "{text}", "reference.txt": "{caption}"},
        min_length=1,
        description="The name and template of each file",
    )


@dataclass
class _Files:
    config: Config
    link: Link
    texts: dict[str, str] = field(default_factory=dict)

    def render(self, slide: Slide | None) -> dict[str, str]:
        return fill_each(self.config.files, slide)

    async def put(self, content: dict[str, str]) -> None:
        self.texts = content
        await self.check()

    async def check(self) -> None:
        await write_files(self.config.folder, self.texts)
        self.link.report(Health("ready"))


async def run(config: Config, link: Link) -> None:
    await drive(link, _Files(config, link))
