import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import aiohttp
import pytest
from aiohttp.test_utils import make_mocked_request

from versecue.daemon.places import Places
from versecue.daemon.web.access import REQUESTS_PER_S, Gate, Need
from versecue.daemon.web.links import local_links, network_links
from versecue.daemon.web.refusals import Refusal
from versecue.daemon.web.settings import HttpSettings
from versecue.daemon.web.tokens import FILE_NAME, load_tokens, renew_tokens

HOLD = "/api/v1/command/hold?value=on"


@pytest.fixture
def places(tmp_path):
    return Places(*[tmp_path] * 4)


def request_from(sender, path="/", headers=None):
    """No packet is sent: the tests stay on loopback."""
    transport = Mock(get_extra_info={"peername": (sender, 50000)}.get)
    return make_mocked_request(
        "POST", path, {"Host": "192.0.2.1:8080", **(headers or {})}, transport=transport
    )


def verdict(gate, request, need=Need.COMMAND):
    try:
        gate.admit(request, need)
    except Refusal as refusal:
        return refusal.status
    return 200


def test_another_device_needs_a_token_or_to_be_allowed(places):
    gate = Gate(HttpSettings(host="0.0.0.0", allow=["192.0.2.20", "198.51.100.0/24"]))
    gate.tokens = load_tokens(places)
    operator, viewer = gate.tokens.operator.get_secret_value(), gate.tokens.viewer.get_secret_value()
    for sender in ("127.0.0.1", "::1", "192.0.2.20", "::ffff:192.0.2.20", "198.51.100.7"):
        assert verdict(gate, request_from(sender)) == 200
    assert [verdict(gate, request_from("192.0.2.21"), need) for need in Need] == [401, 401, 401]
    assert [verdict(gate, request_from("192.0.2.21", f"/?token={viewer}"), need) for need in Need] == [
        200,
        200,
        403,
    ]
    assert verdict(gate, request_from("192.0.2.21", headers={"Authorization": f"Bearer {operator}"})) == 200
    assert verdict(gate, request_from("192.0.2.21", "/?token=gü%C3ss")) == 401
    assert verdict(gate, request_from("192.0.2.20", headers={"Origin": "https://example.com"})) == 403
    assert verdict(gate, request_from("127.0.0.1", headers={"X-Forwarded-For": "192.0.2.21"})) == 401


def test_a_flood_from_one_device_locks_out_no_other():
    clock = Mock(return_value=5.0)
    gate = Gate(HttpSettings(allow=["192.0.2.0/24"]), clock)
    noisy, local = request_from("192.0.2.20"), request_from("127.0.0.1")
    assert [verdict(gate, noisy) for _ in range(REQUESTS_PER_S + 1)] == [200] * REQUESTS_PER_S + [429]
    assert {verdict(gate, local) for _ in range(REQUESTS_PER_S + 1)} == {200}
    assert verdict(gate, request_from("192.0.2.21")) == 200
    clock.return_value = 6.0
    assert verdict(gate, noisy) == 200


def test_another_website_can_neither_press_nor_read(booth):
    for headers in (
        {"Origin": "https://example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": f"example.com:{booth.port}", "Origin": f"http://example.com:{booth.port}"},
        {"Host": "127.0.0.1.example.com"},
    ):
        for method, path in [
            ("POST", HOLD),
            ("POST", "/api/v1/transcript"),
            ("GET", "/api/v1/status"),
            ("GET", "/api/v1/events"),
            ("GET", "/feed/words"),
            ("GET", "/metrics"),
        ]:
            reply = booth.request(method, path, headers=headers)
            assert reply.status == 403, (headers, path)
            assert "Access-Control-Allow-Origin" not in reply.headers
    assert not booth.state.hold


def test_our_own_pages_are_let_in_under_any_name_of_this_computer(booth):
    for host in (f"localhost:{booth.port}", f"[::1]:{booth.port}", "LOCALHOST"):
        headers = {"Host": host, "Origin": f"http://{host.lower()}", "Sec-Fetch-Site": "same-origin"}
        assert booth.request("POST", HOLD, headers=headers).status == 200


def test_a_browser_needs_the_token_to_press_by_get(booth):
    browser = {"User-Agent": "Mozilla/5.0"}
    assert booth.request("GET", HOLD, headers=browser).status == 403
    assert booth.request("GET", HOLD, headers={"Sec-Fetch-Site": "none"}).status == 403
    assert not booth.state.hold
    booth.request(
        "GET", f"{HOLD}&token={load_tokens(booth.places).operator.get_secret_value()}", headers=browser
    )
    assert booth.state.hold


async def test_renewing_the_tokens_puts_out_whoever_had_the_old_ones(booth):
    old = load_tokens(booth.places).viewer.get_secret_value()
    async with (
        aiohttp.ClientSession(booth.url) as client,
        client.ws_connect(f"/api/v1/events?token={old}") as stream,
    ):
        new = renew_tokens(booth.places).viewer.get_secret_value()
        assert (await stream.receive(timeout=20)).type == aiohttp.WSMsgType.CLOSE
    assert booth.request("GET", f"/api/v1/status?token={old}").status == 401
    status = booth.request("GET", f"/api/v1/status?token={new}")
    assert (status.status, new in status.body.decode()) == (200, False)


def test_tokens_last_and_are_owner_only_and_a_damaged_file_is_replaced(places):
    path = places.state / FILE_NAME
    tokens = load_tokens(places)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)
    assert (load_tokens(places), path.stat().st_mode & 0o777) == (tokens, 0o600)
    path.write_text('{"version": 1, "operator": "", "viewer": ""}')
    assert load_tokens(places).role_of("") is None


def test_only_the_operators_link_carries_the_token_that_commands(places):
    tokens, settings = load_tokens(places), HttpSettings(host="192.0.2.1", port=9000)
    links = network_links(settings, tokens)
    roles = {name: tokens.role_of(link.rpartition("token=")[2]) for name, link in links.items()}
    assert (roles.pop("operator"), set(roles.values())) == ("operator", {"viewer"})
    assert links["stage"].startswith("http://192.0.2.1:9000/stage?token=")
    assert local_links(settings) == network_links(HttpSettings(), tokens) == {}


def test_the_links_command_gives_addresses_that_open(booth):
    booth.places.settings_file.write_text(f"[http]\nport = {booth.port}\n")
    command = [Path(sys.executable).with_name("versecue"), "links", "--json"]
    printed = json.loads(
        subprocess.check_output(command, env={**os.environ, "VERSECUE_HOME": str(booth.places.config)})
    )
    for link in printed["local"].values():
        assert b"<title>VerseCue" in booth.request("GET", link.removeprefix(booth.url)).body
    assert booth.request("POST", f"{HOLD}&token={printed['tokens']['viewer']}").status == 403
