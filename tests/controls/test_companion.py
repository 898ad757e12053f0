"""Against a fake of Companion's documented route."""

import contextlib

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.link import eventually, slide
from tests.support.rigs import free_port
from tests.support.suggestions import queue_of
from versecue.engine.problems import Unavailable
from versecue.integrations import companion
from versecue.integrations.link import Health


@contextlib.asynccontextmanager
async def deck(link, *names):
    """Gives the variables that its user has made, and every write to them."""
    values, writes = dict.fromkeys(names), []

    async def set_variable(request):
        if (name := request.match_info["name"]) not in values:
            raise web.HTTPNotFound
        values[name] = request.query["value"]
        writes.append((name, values[name]))
        return web.Response(text="ok")

    app = web.Application()
    app.router.add_post("/api/custom-variable/versecue_{name}/value", set_variable)
    async with TestServer(app) as server, link.running(companion, companion.Config(port=server.port)):
        yield values, writes


async def test_the_variables_follow_the_service(link):
    wanted = {
        "live": "John 11:35",
        "suggestion_1": "Psalm 23:1",
        "suggestion_2": "",
        "take_1": "Ps.23.1",
        "take_2": "0",
        "mode": "assist",
        "threshold": "65",
        "hold": "on",
        "translation": "R&V #1+é",
        "fault": "obs",
    }
    async with deck(link, *wanted) as (values, _):
        await eventually(lambda: values["mode"] == "auto")
        link.healths["obs"] = Health("retrying")
        link.set(live=slide(), queue=queue_of("Ps.23.1"), mode="assist", threshold=0.65, hold=True)
        link.set(translation="R&V #1+é")
        await eventually(lambda: values == wanted)
        assert link.health.state == "ready"


async def test_a_button_keeps_its_verse_until_the_new_label_could_be_read(link, monkeypatch):
    monkeypatch.setattr("versecue.integrations.control.sight.REACTION_S", 3600)
    link.set(queue=queue_of("John.3.16"))
    async with deck(link, "suggestion_1", "take_1", "take_2") as (values, _):
        await eventually(lambda: values["take_1"] == "John.3.16")
        link.set(queue=queue_of("Ps.23.1", "John.3.16"))
        await eventually(lambda: values["take_2"] == "John.3.16")
        assert (values["suggestion_1"], values["take_1"]) == ("Psalm 23:1", "John.3.16")


async def test_a_button_then_catches_up_by_itself(link, monkeypatch):
    monkeypatch.setattr(companion, "REFRESH_S", 3600)
    link.set(queue=queue_of("John.3.16"))
    async with deck(link, "suggestion_1", "take_1") as (values, writes):
        await eventually(lambda: values["take_1"] == "John.3.16")
        link.set(queue=queue_of("Ps.23.1"))
        await eventually(lambda: values["take_1"] == "Ps.23.1")
        assert writes[2:] == [("suggestion_1", "Psalm 23:1"), ("take_1", "Ps.23.1")]


async def test_a_variable_made_later_is_filled_and_ends_the_warning(link, monkeypatch):
    monkeypatch.setattr(companion, "REFRESH_S", 0.1)
    async with deck(link) as (values, _):
        await eventually(lambda: "Custom Variables" in link.health.cure)
        values["mode"] = None
        await eventually(lambda: values["mode"] == "auto" and link.health.state == "ready")


async def test_an_absent_companion_is_named(link):
    with pytest.raises(Unavailable, match="Companion at"):
        await companion.run(companion.Config(port=free_port()), link)
