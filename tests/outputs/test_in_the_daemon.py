"""The outputs as config.toml switches them on."""

import asyncio
import re
from pathlib import Path

import pytest

from tests.outputs.fakes import ProPresenter, Server
from tests.support.daemon import Daemon
from tests.support.link import eventually
from versecue.daemon.settings import parse_settings

MANUAL = Path(__file__).parents[2] / "docs/outputs.md"


@pytest.mark.parametrize(
    "example",
    re.findall(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL),
    ids=lambda text: text.split()[0],
)
def test_each_example_in_the_manual_loads(example):
    assert example.split()[0].strip("[]") in parse_settings(example, MANUAL).integrations


async def test_a_service_with_a_song_a_hung_webhook_a_reload_and_a_stop(tmp_path):
    async with ProPresenter() as pro, Server() as hung, Server() as chat:
        hung.stalled = ("/",)
        config = f"""
            [propresenter]
            port = {pro.port}
            hold_during = ["Amazing Grace"]
            [[webhook]]
            url = "http://127.0.0.1:{hung.port}/"
            [[webhook]]
            url = "http://127.0.0.1:{chat.port}/"
        """
        daemon = Daemon(tmp_path, config, slow=["webhook"])
        try:
            await asyncio.to_thread(daemon.start)
            pro.present("Amazing Grace")
            await eventually(lambda: daemon.status()["restraints"])
            daemon.say("Turn with me to John chapter eleven verse thirty five.")
            await eventually(lambda: "John.11.35" in daemon.status()["queue"])
            assert not pro.showing()

            daemon.command("take")
            await eventually(
                lambda: pro.showing() and "John.11.35" in [body["ref"] for _, body in chat.requests]
            )

            daemon.configure(config + "[text_files]\nfolder = 'verses'")
            await eventually((tmp_path / "verses/verse.txt").exists)
            assert pro.showing()
            assert pro.triggers == 1
        finally:
            exit_status = await asyncio.to_thread(daemon.stop)
        assert exit_status == 0
        await eventually(lambda: not pro.showing() and chat.requests[-1][1]["event"] == "clear")
