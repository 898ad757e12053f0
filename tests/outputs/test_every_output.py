"""What every output over HTTP promises."""

from dataclasses import replace

import pytest
from aiohttp import web
from pydantic import ValidationError

from tests.outputs import fakes
from tests.outputs.fakes import failure, reports
from tests.support.link import eventually, slide
from tests.support.rigs import free_port
from versecue.engine.problems import Unavailable
from versecue.integrations import freeshow, obs, openlp, osc_out, propresenter, text_files, vmix, webhook
from versecue.integrations.common import http_client

WEPT = slide()
LOVED = slide("John.3.16", "For God so loved the world")


def last_hook(server):
    return server.requests and server.requests[-1][1]["reference"]


# Each fake, and how to tell whether it shows a verse.
PROGRAMS = {
    propresenter: (fakes.ProPresenter, lambda fake, verse: verse.label in str(fake.showing())),
    freeshow: (fakes.FreeShow, lambda fake, verse: str(verse.ref).replace("John", "43") in str(fake.slide)),
    vmix: (fakes.VMix, lambda fake, verse: fake.overlays["1"] and verse.label in str(fake.fields)),
    webhook: (fakes.Server, lambda fake, verse: last_hook(fake) == verse.label),
}


def short_name(module):
    return module.__name__.rpartition(".")[2]


def config_for(output, port):
    if output is webhook:
        return webhook.Config(url=f"http://127.0.0.1:{port}/key-hunter2")
    return output.Config(port=port, **({"transport": "tcp"} if output is osc_out else {}))


@pytest.fixture(params=PROGRAMS, ids=short_name)
def output(request):
    return request.param


@pytest.fixture
async def program(output):
    make, shows = PROGRAMS[output]
    async with make() as fake:
        fake.shows = lambda verse: shows(fake, verse)
        fake.config = config_for(output, fake.port)
        yield fake


async def test_it_follows_the_screen_and_leaves_nothing_behind(output, program, link):
    async with link.running(output, program.config):
        await reports(link, "ready")
        link.set(live=WEPT)
        await eventually(lambda: program.shows(WEPT))
        link.set(on_air=False)
        await eventually(lambda: not program.shows(WEPT))
        link.set(on_air=True, live=LOVED)
        await eventually(lambda: program.shows(LOVED))
    assert not program.shows(LOVED)


async def test_nothing_is_sent_for_a_change_that_does_not_show(output, program, link):
    link.set(live=WEPT)
    async with link.running(output, program.config):
        await reports(link, "ready")
        seen = len(program.requests)
        link.set(threshold=0.3, preview=LOVED, live=replace(WEPT, by="reading", why="it was read"))
        await (program.knocked_twice() if output is webhook else program.checked_twice())
        later = program.requests[seen:]
    assert all(
        program.is_check(request, body) or request.path == "/v1/look/current" for request, body in later
    )


async def test_it_notices_an_idle_outage_and_then_catches_up(output, program, link):
    link.set(live=WEPT)
    async with link.running(output, program.config) as attempt:
        await reports(link, "ready")
        await program.stop()
        assert isinstance(await failure(attempt), Unavailable)
    link.set(live=LOVED)
    await program.start()
    async with link.running(output, program.config):
        await eventually(lambda: program.shows(LOVED))


async def test_a_verse_that_ended_in_an_outage_is_taken_down(output, program, link):
    link.set(live=WEPT)
    async with link.running(output, program.config) as attempt:
        await reports(link, "ready")
        await program.stop()
        await failure(attempt)
    link.set(live=None)
    await program.start()
    assert program.shows(WEPT)
    async with link.running(output, program.config):
        await eventually(lambda: not program.shows(WEPT))


async def test_a_program_that_hangs_is_given_up(output, program, link, monkeypatch):
    monkeypatch.setattr(http_client, "TIMEOUT_S", 0.1)
    program.stalled = ("/", "/api/", "/version", "/key-hunter2")
    async with link.running(output, program.config) as attempt:
        assert "did not answer in time" in (await failure(attempt)).cause


@pytest.mark.parametrize("output", [*PROGRAMS, obs, openlp, osc_out], ids=short_name)
async def test_a_closed_program_gets_a_cause_and_a_cure(output, link):
    port = free_port()
    problem = await failure(output.run(config_for(output, port), link))
    assert isinstance(problem, Unavailable)
    assert f"127.0.0.1:{port} is not answering" in problem.cause
    assert f"{short_name(output)}." in problem.cure
    assert "hunter2" not in str(problem)


@pytest.mark.parametrize("output", [propresenter, freeshow, vmix, obs, openlp], ids=short_name)
async def test_another_program_on_the_port_is_named_as_such(output, link):
    async with fakes.Server() as router:
        router.answer = lambda request, body: web.Response(text="<html>Sign in</html>")
        problem = await failure(output.run(config_for(output, router.port), link))
    assert "does not speak like" in problem.cause


@pytest.mark.parametrize(
    ("module", "settings", "words"),
    [
        (obs, {"host": "ws://booth:4455"}, "name or address alone"),
        (obs, {"host": "a..b"}, "name or address alone"),
        (vmix, {"fields": {"0": "{txet}"}}, "{txet} is not a place"),
        (propresenter, {"port": 1025, "message": ""}, "with no message"),
        (osc_out, {"port": 7000, "on_live": [["no slash"]]}, "an address"),
        (osc_out, {"port": 7000, "on_live": [[]]}, "an address"),
        (osc_out, {"port": 7000, "on_clear": [["/a", 2**40]]}, "too large"),
        (text_files, {"folder": "~", "files": {"../verse.txt": "{text}"}}, "plain file names"),
        (webhook, {"url": "localhost/verse"}, "whole address"),
        (webhook, {"url": "http://{book}.localhost/"}, "whole address"),
        (webhook, {"url": "http://localhost:port/"}, "whole address"),
        (webhook, {"url": "http://localhost/", "body": {"a": ["{txet}"]}}, "{txet} is not a place"),
        (webhook, {"url": "http://localhost/", "headers": {"Key": "a\nb"}}, "one line"),
        (webhook, {"url": "http://localhost/", "body": "{text}", "form": True}, "table of texts"),
    ],
)
def test_a_mistake_in_the_settings_is_refused_before_the_service(module, settings, words):
    with pytest.raises(ValidationError) as caught:
        module.Config(**settings)
    assert any(words in error["msg"] for error in caught.value.errors())
