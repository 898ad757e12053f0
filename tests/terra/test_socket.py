import asyncio
import contextlib
import json
import os
import socket
import stat
import threading
from unittest.mock import patch

import pytest

from tests.support.link import eventually
from versecue.daemon.home_lock import claim_home
from versecue.daemon.hub import Hub
from versecue.daemon.local_socket.client import call
from versecue.daemon.local_socket.conversations import MAX_CLIENTS, MAX_LINE_BYTES
from versecue.daemon.local_socket.server import serve
from versecue.daemon.local_socket.settings import TerraSettings
from versecue.daemon.places import Places
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Problem, Unavailable
from versecue.engine.terra import Memory, build


def request(method, params=None, id=1):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}).encode() + b"\n"


class Served:
    def __init__(self, hub, path):
        self.hub, self.path = hub, path
        self.writers = []

    async def connect(self):
        reader, writer = await asyncio.open_unix_connection(self.path, limit=2**24)
        self.writers.append(writer)
        return reader, writer

    async def exchange(self, data):
        """Every reply to these bytes, as `socat` would print them."""
        reader, writer = await self.connect()
        writer.write(data)
        writer.write_eof()
        return [json.loads(line) for line in (await reader.read()).splitlines()]

    async def call(self, method, **params):
        return await asyncio.to_thread(call, self.path, method, **params)


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("h")
    monkeypatch.setenv("VERSECUE_HOME", str(folder))
    return folder


@pytest.fixture
def serving(library, home):
    @contextlib.asynccontextmanager
    async def start(path=home / "versecue.sock", **memories):
        served = Served(Hub(Pipeline(library)), path)
        files = {name: home / file for name, file in memories.items()}
        task = asyncio.create_task(serve(TerraSettings(memories=files), served.hub, path))
        await eventually(lambda: served.hub.healths or (task.done() and task.result()))
        try:
            yield served
        finally:
            for writer in served.writers:
                writer.transport.abort()
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

    return start


async def test_a_command_changes_the_screen_and_answers_with_the_status(serving):
    async with serving() as served:
        assert (await served.call("command", command="goto", value="John 3:16"))["live_ref"] == "John.3.16"
        assert await served.call("status") == served.hub.status()


async def test_books_is_the_default_memory_and_simple_the_default_rule(serving):
    async with serving() as served:
        answer = await served.call("terra.query", query="Galatian")
    assert (answer["rule"], len(answer["results"])) == ("simple", 10)
    assert (answer["results"][0]["text"], answer["results"][0]["winner_pct"]) == ("Galatians", 0.9609375)


async def test_a_broken_memory_is_reported_spares_the_others_and_opens_once_mended(serving, home):
    songs = build(["Amazing Grace", "Be Thou My Vision"], home / "songs.terra")
    async with serving(songs="songs.terra", series="series.terra") as served:
        await eventually(lambda: served.hub.healths["socket"].state == "warning")
        listing = (await served.call("terra.memories"))["memories"]
        assert [(each["name"], each["state"], each.get("names")) for each in listing] == [
            ("books", "ready", 66),
            ("songs", "ready", 2),
            ("series", "failed", None),
        ]
        answer = await served.call("terra.query", query="be thou", memory="songs", rule="extended", top=1)
        assert (answer["memory_sha256"], answer["results"][0]["text"]) == (songs.sha256, "Be Thou My Vision")
        with pytest.raises(Problem, match=r"series\.terra: No such file"):
            await served.call("terra.query", query="Advent", memory="series")
        build(["Advent"], home / "series.terra")
        assert (await served.call("terra.query", query="Advent", memory="series"))["results"]
        assert served.hub.healths["socket"].state == "ready"


BAD_LINES = {
    "not JSON": (b"{nope\n", -32700),
    "not UTF-8": (b'"\xff"\n', -32700),
    "nested too deeply": (b"[" * 50_000 + b"\n", -32700),
    "not an object": (b"7\n", -32600),
    "no version": (b'{"id": 1, "method": "status"}\n', -32600),
    "an id that is no number": (b'{"jsonrpc": "2.0", "id": NaN, "method": "status"}\n', -32600),
    "an empty batch": (b"[]\n", -32600),
    "a long batch": (json.dumps([1] * 101).encode() + b"\n", -32600),
    "a long line": (b"x" * MAX_LINE_BYTES * 20 + b"\n", -32600),
    "an unknown method": (request("terra.ask"), -32601),
    "an unknown memory": (request("terra.query", {"query": "Job", "memory": "songs"}), -32602),
    "an unknown rule": (request("terra.query", {"query": "Job", "rule": "best"}), -32602),
    "a misspelt parameter": (request("terra.query", {"query": "Job", "tpo": 1}), -32602),
    "no query": (request("terra.query"), -32602),
    "a long query": (request("terra.query", {"query": "a" * 1001}), -32602),
    "a lone surrogate": (request("terra.query", {"query": "\ud800"}), -32602),
    "top of 0": (request("terra.query", {"query": "Job", "top": 0}), -32602),
    "top of true": (request("terra.query", {"query": "Job", "top": True}), -32602),
    "an unknown command": (request("command", {"command": "explode"}), -32602),
    "no such verse": (request("command", {"command": "goto", "value": "John 99:1"}), -32602),
}


@pytest.mark.parametrize(("line", "code"), BAD_LINES.values(), ids=BAD_LINES)
async def test_a_bad_line_gets_one_error_and_the_connection_goes_on(serving, line, code):
    async with serving() as served:
        refused, answered = await served.exchange(line + request("status", id="next"))
    assert refused["error"]["code"] == code
    assert refused["error"]["data"]["cure"]
    assert (answered["id"], answered["result"]["mode"]) == ("next", "auto")


async def test_batches_notifications_listed_parameters_and_a_last_line_with_no_end(serving):
    notification = b'{"jsonrpc": "2.0", "method": "command", "params": ["goto", "Psalm 23:1"]}'
    batch = b"[%b, %b]" % (notification, request("status", id=7).strip())
    async with serving() as served:
        ((reply,),) = await served.exchange(notification + b"\r\n\n" + batch)
    assert (reply["id"], reply["result"]["live_ref"]) == (7, "Ps.23.1")


async def test_clients_that_stall_or_never_read_affect_no_other(serving):
    async with serving() as served:
        first, _ = await served.connect()
        for _ in range(MAX_CLIENTS):
            (await served.connect())[1].write(b'{"jsonrpc": ')
        with socket.socket(socket.AF_UNIX) as deaf:
            deaf.connect(str(served.path))
            deaf.sendall(request("terra.query", {"query": "Job", "top": 66}) * 200)
            for _ in range(30):  # by now the replies that it does not read have filled its socket
                assert (await served.call("terra.query", query="Job"))["results"][0]["text"] == "Job"
        assert await first.read() == b""


async def test_a_slow_query_holds_up_no_command(serving):
    began, finish = threading.Event(), threading.Event()

    def slow_query(*_):
        began.set()
        assert finish.wait(20)
        return []

    async with serving() as served:
        with patch.object(Memory, "query", slow_query):
            query = asyncio.create_task(served.call("terra.query", query="Job"))
            await eventually(began.is_set)
        assert (await served.call("command", command="hold", value=True))["hold"]
        finish.set()
        assert (await query)["results"] == []


async def test_the_socket_is_its_owners_replaces_a_dead_one_and_goes_at_the_end(serving, home):
    with socket.socket(socket.AF_UNIX) as crashed:
        crashed.bind(str(home / "versecue.sock"))
    async with serving() as served:
        assert stat.S_IMODE(served.path.stat().st_mode) == 0o600
        with pytest.raises(Unavailable, match="Another VerseCue"):
            await serve(TerraSettings(), served.hub, served.path)
        assert await served.call("status")
    assert not served.path.exists()


async def test_a_home_too_long_for_a_socket_address_works(serving, home):
    async with serving(home / ("long " * 40) / "versecue.sock") as served:
        assert served.path.is_socket()
        assert (await served.call("status"))["mode"] == "auto"


def test_a_home_is_claimed_once_and_nothing_is_written(home):
    with claim_home(Places.find()):
        with pytest.raises(Problem, match="already running"), claim_home(Places.find()):
            pass
        assert os.listdir(home) == []
    with claim_home(Places.find()):
        pass


async def test_a_home_that_cannot_be_made_costs_only_the_socket(library, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("VERSECUE_HOME", str(home / "file" / "home"))
    with claim_home(Places.find()), pytest.raises(Unavailable, match="Cannot make the socket"):
        await serve(TerraSettings(), Hub(Pipeline(library)), Places.find().socket)


async def test_a_null_parameter_takes_its_default(serving):
    async with serving() as served:
        nulls = await served.call("terra.query", query="Job", memory=None, rule=None, top=None)
        assert nulls == await served.call("terra.query", query="Job")
