import asyncio
from urllib.parse import parse_qs

import pytest
from aiohttp import web

from tests.outputs.fakes import AWKWARD, Server, failure, reports
from tests.support.link import eventually, slide
from versecue.integrations import webhook


@pytest.fixture
async def receiver():
    async with Server() as server:
        yield server


def running(link, receiver, path="/", **settings):
    return link.running(webhook, webhook.Config(url=f"http://127.0.0.1:{receiver.port}{path}", **settings))


async def first_request(link, receiver, path="/", **settings):
    link.set(live=slide(text=AWKWARD))
    async with running(link, receiver, path, **settings):
        return (await eventually(lambda: receiver.requests))[0]


async def test_the_usual_body_says_live_and_then_clear(link, receiver):
    _, body = await first_request(link, receiver)
    verse = {"ref": "John.11.35", "reference": "John 11:35", "text": AWKWARD, "translation": "KJV"}
    assert body == {"event": "live", "copyright": "", **verse}
    assert receiver.requests[-1][1] == dict.fromkeys(body, "") | {"event": "clear"}


async def test_a_verse_stays_one_value_in_the_path_and_the_query(link, receiver):
    request, body = await first_request(link, receiver, "/é a/{text}/x?key=a%26b&say={text}", method="GET")
    assert request.url.parts == ("/", "é a", AWKWARD, "x")
    assert (dict(request.query), body) == ({"key": "a&b", "say": AWKWARD}, "")


async def test_a_verse_stays_one_value_in_nested_json(link, receiver):
    settings = {"body": {"lines": [{"say": "“{text}”"}], "size": 3}, "headers": {"Authorization": "Bearer k"}}
    request, body = await first_request(link, receiver, **settings)
    assert body == {"lines": [{"say": f"“{AWKWARD}”"}], "size": 3}
    assert request.headers["Authorization"] == "Bearer k"


async def test_a_verse_stays_one_value_in_a_form(link, receiver):
    _, body = await first_request(link, receiver, body={"say": "{text}"}, form=True)
    assert parse_qs(body) == {"say": [AWKWARD]}


async def test_a_single_template_goes_as_plain_text(link, receiver):
    request, body = await first_request(link, receiver, body="{text}", method="PUT")
    assert (request.method, request.content_type, body) == ("PUT", "text/plain", AWKWARD)


async def test_a_chat_gets_verses_only(link, receiver):
    async with running(link, receiver, send_clear=False):
        await reports(link, "ready")
        link.set(live=slide())
        await eventually(lambda: receiver.requests)
    assert [body["event"] for _, body in receiver.requests] == ["live"]


async def test_a_burst_of_verses_leaves_no_backlog(link, receiver):
    async with running(link, receiver):
        await reports(link, "ready")
        for verse in range(1, 31):
            link.set(live=slide(f"John.3.{verse}"))
            await asyncio.sleep(0)
        await eventually(lambda: receiver.requests[-1][1]["ref"] == "John.3.30")
    assert len(receiver.requests) < 30


async def test_a_redirect_is_not_followed_and_the_secret_path_is_not_told(link, receiver):
    receiver.answer = lambda request, body: web.Response(status=307, headers={"Location": "/elsewhere"})
    async with running(link, receiver, "/hunter2") as attempt:
        problem = await failure(attempt)
    assert "HTTP 307" in problem.cause
    assert "hunter2" not in str(problem)
    assert len(receiver.requests) == 1


async def test_a_connection_that_the_receiver_dropped_is_opened_again(link, receiver):
    def drop_once(request, body):
        if len(receiver.requests) == 2:
            request.transport.abort()

    receiver.answer = drop_once
    async with running(link, receiver) as attempt:
        await reports(link, "ready")
        link.set(live=slide())
        await eventually(lambda: len(receiver.requests) == 3)
        assert not attempt.done()
