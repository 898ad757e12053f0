"""OSC out, heard by liblo's oscdump."""

import asyncio
import contextlib
import re
import socket
import tomllib
from pathlib import Path

import psutil
import pytest

from tests.outputs.fakes import AWKWARD, failure, reports
from tests.support.link import eventually, slide
from tests.support.rigs import free_port, require
from versecue.integrations import osc_out

pytestmark = pytest.mark.rig
WAYS = [
    {"transport": "udp"},
    {"transport": "tcp", "framing": "slip"},
    {"transport": "tcp", "framing": "length"},
]


@contextlib.asynccontextmanager
async def oscdump(config):
    """Gives a function that reads the next message."""
    require("oscdump")
    url = f"osc.{config.transport}://:{config.port}"
    process = await asyncio.create_subprocess_exec("oscdump", "-L", url, stdout=asyncio.subprocess.PIPE)

    def listening():
        sockets = psutil.Process(process.pid).net_connections()
        return any(one.type == socket.SOCK_DGRAM or one.status == "LISTEN" for one in sockets)

    async def heard():
        return (await asyncio.wait_for(process.stdout.readline(), 60)).decode().strip().partition(" ")[2]

    try:
        await eventually(listening)
        yield heard
    finally:
        process.kill()
        await process.wait()


@pytest.mark.parametrize("way", WAYS, ids=str)
async def test_liblo_reads_the_verse_word_for_word(link, way):
    config = osc_out.Config(host="localhost", port=free_port(), **way)
    text = f"{AWKWARD} ۀ"  # in UTF-8 the last letter holds SLIP's escape byte
    link.set(live=slide(text=text))
    async with oscdump(config) as heard:
        async with link.running(osc_out, config):
            assert await heard() == f'/versecue/live sss "{text}" "John 11:35 (KJV)" "John.11.35"'
            link.set(threshold=0.1)
            await reports(link, "ready")
        assert await heard() == "/versecue/cleared"


async def test_arguments_keep_their_types_and_a_verse_cannot_bend_the_address(link):
    config = osc_out.Config(port=free_port(), on_live=[["/say/{text}/{chapter}", 1, 0.5, True, "{verse}"]])
    link.set(live=slide(text="a/b *?"))
    async with oscdump(config) as heard, link.running(osc_out, config):
        assert await heard() == '/say/a_b___/11 ifTs 1 0.500000 #T "35"'


@pytest.mark.parametrize("way", [{"transport": "tcp"}, {"on_idle": [["/thump"]]}], ids=str)
async def test_a_receiver_that_quits_while_idle_is_noticed(link, way):
    config = osc_out.Config(port=free_port(), **way)
    async with contextlib.AsyncExitStack() as stack:
        async with oscdump(config):
            attempt = await stack.enter_async_context(link.running(osc_out, config))
            await reports(link, "ready")
        assert "is not answering" in (await failure(attempt)).cause


async def test_a_closed_udp_port_is_never_called_ready(link):
    await failure(osc_out.run(osc_out.Config(port=free_port(socket.SOCK_DGRAM)), link))
    assert link.health.state == "starting"


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (
            "Resolume",
            "/composition/layers/3/clips/1/video/source/blocktextgenerator/text/params/lines "
            's "Jesus wept. (John 11:35)"',
        ),
        ("QLab", '/connect s "1234"'),
    ],
)
async def test_the_manuals_examples_work(link, program, expected):
    manual = (Path(__file__).parents[2] / "docs/outputs.md").read_text()
    example = re.search(rf"### {program}.*?```toml(.*?)```", manual, re.DOTALL)[1]
    (settings,) = tomllib.loads(example)["osc_out"]
    config = osc_out.Config(**settings | {"host": "127.0.0.1", "port": free_port()})
    link.set(live=slide())
    async with oscdump(config) as heard, link.running(osc_out, config):
        assert await heard() == expected
