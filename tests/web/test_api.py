import asyncio
import socket

import aiohttp
import pytest

from tests.support.link import eventually
from tests.support.rigs import free_port
from versecue.daemon.hub import Hub
from versecue.daemon.places import Places
from versecue.daemon.web import sockets
from versecue.daemon.web.api import MAX_BODY_BYTES, MAX_TRANSCRIPT_CHARS, WORDS_AT_ONCE
from versecue.daemon.web.server import serve
from versecue.daemon.web.settings import HttpSettings
from versecue.engine.events import Transcript
from versecue.engine.pipeline import Pipeline
from versecue.engine.problems import Unavailable
from versecue.engine.settings import DisplaySettings

COMMAND = "/api/v1/command"
SUCCESS = {"success": True}


def test_a_rhema_set_up_gets_rhemas_replies(booth):
    assert booth.request("GET", "/api/v1/health").json["status"] == "ok"
    for body in (
        {"command": "next"},  # with nothing to step to
        {"command": "send_to_live", "from": "deck"},  # with nothing in the preview
        {"command": "confidence", "value": 0.7},
        {"command": "theme", "value": "FULL-Screen"},
        {"command": "theme", "value": "Classic Dark"},  # not one of ours, so ignored
        {"command": "goto", "value": "John 3:16"},
        {"command": "on_air", "value": False},
    ):
        reply = booth.request("POST", "/api/v1/control", body)
        assert (reply.status, reply.json) == (200, SUCCESS)
    status = booth.request("GET", "/api/v1/status").json
    rhemas = ("on_air", "active_theme", "live_verse", "queue_length", "confidence_threshold")
    assert [status[name] for name in rhemas] == [False, "full-screen", "John 3:16", 0, 0.7]
    assert status["integrations"]["http"]["state"] == "ready"


def test_simple_buttons_work_by_post_and_by_get(booth):
    assert booth.request("POST", f"{COMMAND}/goto?value=1%20John%201:9").json == SUCCESS
    assert booth.request("GET", f"{COMMAND}/next_verse").json == SUCCESS
    assert booth.request("POST", f"{COMMAND}/confidence?value=0.65", "{}").json == SUCCESS
    assert (booth.live_ref, booth.state.threshold) == ("1John.1.10", 0.65)


def test_bad_requests_change_nothing_and_say_why(booth, caplog):
    booth.command("goto", "John 3:16")
    before = booth.state
    for method, path, body, status, words in [
        ("POST", COMMAND, "", 400, "not a JSON object"),
        ("POST", COMMAND, '{"command": "clear"', 400, "not a JSON object"),
        ("POST", COMMAND, '["clear"]', 400, "not a JSON object"),
        ("POST", COMMAND, b"\xff\xfe\xfd", 400, "not a JSON object"),
        ("POST", COMMAND, "[" * 30000 + "]" * 30000, 400, "not a JSON object"),
        ("POST", COMMAND, '{"command": "confidence", "value": ' + "9" * 9000 + "}", 400, "not a JSON object"),
        ("POST", COMMAND, {"command": "clear", "pad": "x" * MAX_BODY_BYTES}, 413, "64 KiB"),
        ("POST", COMMAND, iter([b" " * MAX_BODY_BYTES, b'{"command": "clear"}']), 413, "64 KiB"),
        ("POST", COMMAND, {"command": ["clear"]}, 422, "names no command"),
        ("POST", COMMAND, {"command": "claer"}, 422, "Did you mean clear?"),
        ("POST", COMMAND, {"command": "hold", "valeu": False}, 422, "valeu"),
        ("POST", COMMAND, {"command": "clear", "value": 1}, 422, "no value"),
        ("POST", COMMAND, {"command": "goto", "value": {"a": []}}, 422, "list or an object"),
        ("POST", COMMAND, {"command": "goto", "value": "John 99:1"}, 422, "John"),
        ("POST", COMMAND, {"command": "confidence", "value": "0.5"}, 422, "a number"),
        ("POST", COMMAND, '{"command": "confidence", "value": NaN}', 422, "a number"),
        ("POST", f"{COMMAND}/opacity?value=inf", None, 422, "a number"),
        ("POST", f"{COMMAND}/hold?valeu=off", None, 422, "?value="),
        ("POST", f"{COMMAND}/hold", {"value": False}, 422, "?value="),
        ("GET", COMMAND, None, 405, "Use POST"),
        ("GET", "/api/v2/status", None, 404, "/api/v1/"),
        ("GET", "/api/v1/events", None, 400, "WebSocket"),
        ("POST", "/api/v1/transcript", {"text": 3}, 422, "no text"),
        ("POST", "/api/v1/transcript", {"text": "Psalm 23:1 " * MAX_TRANSCRIPT_CHARS}, 413, "one sentence"),
        ("GET", "/api/v1/search", None, 422, "q="),
        ("GET", "/api/v1/search?q=love&top=0", None, 422, "from 1 to 50"),
    ]:
        reply = booth.request(method, path, body)
        assert (reply.status, reply.json["success"]) == (status, False), reply
        assert words in reply.json["error"]
    assert booth.request("HEAD", f"{COMMAND}/clear").status == 405
    assert booth.state == before
    assert not caplog.records


def test_malformed_http_leaves_no_token_in_the_log(booth, caplog):
    with socket.create_connection(("127.0.0.1", booth.port)) as connection:
        connection.sendall(b"GET /?token=hunter2 and more HTTP/9\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert not caplog.records


async def test_a_captioners_sentence_comes_back_as_events(booth):
    async with aiohttp.ClientSession(booth.url) as client, client.ws_connect("/api/v1/events") as stream:
        await client.post("/api/v1/transcript", json={"text": "Turn to\x00Romans 8:28.\ud800"})
        events = {}
        while "live" not in events:
            event = await stream.receive_json(timeout=20)
            events[event["event"]] = event
    assert events["transcript"]["text"] == "Turn to Romans 8:28."
    assert (events["live"]["ref"], events["live"]["by"]) == ("Rom.8.28", "direct")


def test_a_reference_across_two_pieces_of_a_long_text_is_whole(booth):
    text = "well " * (WORDS_AT_ONCE - 5) + "turn to Romans eight twenty eight."
    assert booth.request("POST", "/api/v1/transcript", {"text": text}).json == SUCCESS
    assert booth.live_ref == "Rom.8.28"


async def test_a_listener_that_never_reads_is_dropped_and_frees_its_place(booth, monkeypatch):
    monkeypatch.setattr(sockets, "MAX_SOCKETS", 1)
    monkeypatch.setattr(sockets, "SEND_PATIENCE_S", 0.1)
    flood = [Transcript(0, "word " * 20_000, final=False)] * 50

    async def has_room():
        booth.call(booth.hub.publish, flood)
        try:
            async with client.ws_connect("/feed/screen") as feed:
                return await feed.receive_json()
        except aiohttp.WSServerHandshakeError as refusal:
            assert refusal.status == 503

    async with aiohttp.ClientSession(booth.url) as client, client.ws_connect("/api/v1/events"):
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await client.ws_connect("/feed/screen")
        assert "state" in await eventually(has_room)


def test_search_and_metrics_are_served(booth):
    [hit] = booth.request("GET", "/api/v1/search?q=jn+11:35&top=1").json
    assert (hit["ref"], hit["text"]) == ("John.11.35", "Jesus wept.")
    assert booth.request("GET", "/metrics").body == b"versecue_up 1\n"


def test_only_style_sheets_and_media_leave_the_themes_folder(booth):
    booth.places.themes.mkdir()
    (booth.places.themes / "Our Church.CSS").write_text('.caption::after { content: "é" }', encoding="utf-16")
    (booth.places.themes / "passwords.txt").write_text("secret")
    booth.request("POST", f"{COMMAND}/theme?value=our+church")
    assert booth.state.theme == "our church"
    assert '"é"' in booth.request("GET", "/themes/Our%20Church.CSS").body.decode()
    for path in ("/themes/passwords.txt", "/themes/..%2Fhttp-tokens.json", "/static/../tokens.py"):
        assert booth.request("GET", path).status in (403, 404)


async def test_a_port_in_use_is_named_with_its_cure(booth):
    with pytest.raises(Unavailable, match=rf"Port {booth.port} is already in use.*http\.port"):
        await serve(HttpSettings(port=booth.port), Hub(booth.hub.pipeline), booth.places, bytes)


async def test_trouble_with_tokens_or_the_theme_is_a_warning_and_the_pages_stay_up(library, tmp_path):
    hub = Hub(Pipeline(library, display=DisplaySettings(theme="advent")))
    (tmp_path / "http-tokens.json").mkdir()
    port = free_port()
    server = asyncio.create_task(serve(HttpSettings(port=port), hub, Places(*[tmp_path] * 4), bytes))
    health = await eventually(lambda: hub.healths.get("http"))
    assert (health.state, "Cannot keep the web tokens" in health.cause) == ("warning", True)
    async with (
        aiohttp.ClientSession() as client,
        client.ws_connect(f"http://127.0.0.1:{port}/feed/screen") as feed,
    ):
        assert (await feed.receive_json())["state"]["theme"] == "lower-third"
    (tmp_path / "http-tokens.json").rmdir()
    await eventually(lambda: 'No theme is called "advent"' in hub.healths["http"].cause)
    server.cancel()
    await asyncio.gather(server, return_exceptions=True)
