"""Stand-ins for programs that cannot run here. Each refuses what its maker's documentation does not allow."""

import asyncio
import json
import uuid
from xml.etree import ElementTree

import pytest
from aiohttp import web

from tests.support.link import eventually
from tests.support.rigs import free_port
from versecue.engine.problems import Problem

AWKWARD = 'He said, "{ref} & {Text}" <b>50%</b> a+b=c?d#e \\ /../ é ש'


async def failure(task):
    """The Problem that ends an attempt."""
    with pytest.raises(Problem) as caught:
        await asyncio.wait_for(task, 60)
    return caught.value


async def reports(link, state, words=""):
    await eventually(lambda: link.health.state == state and words in link.health.cause)


class Server:
    """Records every request. A request that `answer` cannot place fails the test."""

    def __init__(self):
        self.port = free_port()
        self.requests = []
        self.connections = 0
        self.stalled = ()  # paths that get no answer
        self._faults = []

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
        assert not self._faults

    async def start(self):
        server = web.Server(self._handle, handler_cancellation=True)
        connection_made = server.connection_made

        def count(*arguments):
            self.connections += 1
            connection_made(*arguments)

        server.connection_made = count
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

    async def stop(self):
        await self._runner.cleanup()

    async def checked_twice(self):
        """Wait until an output has surely seen the present state, and acted on it."""
        for _ in range(3):
            seen = len(self.requests)
            await eventually(lambda seen=seen: any(self.is_check(*one) for one in self.requests[seen:]))

    async def knocked_twice(self):
        """The same for an output that checks by opening a connection."""
        enough = self.connections + 2
        await eventually(lambda: self.connections >= enough)

    def is_check(self, request, body):
        return False

    def answer(self, request, body):
        return None

    async def _handle(self, request):
        text = await request.text()
        body = json.loads(text) if text and request.content_type == "application/json" else text
        self.requests.append((request, body))
        if request.path in self.stalled:
            await asyncio.Future()
        try:
            answer = self.answer(request, body)
        except (AssertionError, LookupError, TypeError) as fault:
            self._faults.append((request.method, request.path, body, fault))
            answer = web.Response(status=400)
        if isinstance(answer, web.Response):
            return answer
        return web.Response(status=204) if answer is None else web.json_response(answer)


def identity(name):
    return {"name": name, "uuid": str(uuid.uuid4()).upper(), "index": 0}


def check_id(value):
    assert {key: type(item) for key, item in value.items()} == {"name": str, "uuid": str, "index": int}


def check_tokens(tokens):
    assert isinstance(tokens, list)
    for token in tokens:
        assert token == {"name": str(token["name"]), "text": {"text": str(token["text"]["text"])}}


class ProPresenter(Server):
    """Paths and bodies follow Renewed Vision's OpenAPI document. No other route may be used."""

    def __init__(self):
        super().__init__()
        self.messages = []
        self.triggers = 0
        self.obeys = True
        self.stage = ""
        self.look = [True, False]  # whether each screen shows messages
        self.library = {"Default": ["VerseCue"]}
        self.presentation = None
        self.slide_layer = False
        self.on_slide = lambda index: None

    def add_message(self, name, *tokens, **more):
        texts = [{"name": token, "text": {"text": "as it was"}} for token in tokens]
        self.messages.append({"id": identity(name), "tokens": texts, "is_active": False, **more})
        return self.messages[-1]

    def showing(self):
        return {
            message["id"]["name"]: {token["name"]: token["text"]["text"] for token in message["tokens"]}
            for message in self.messages
            if message.get("is_active", False)
        }

    def present(self, name):
        self.presentation, self.slide_layer = name, True

    def is_check(self, request, body):
        return request.path in ("/v1/messages", "/v1/library/Default")

    def answer(self, request, body):
        match request.method, *request.url.parts[1:]:
            case "GET", "version":
                return {"name": "Booth", "platform": "mac", "api_version": "v1"}
            case "GET", "v1", "messages":
                return self.messages
            case "POST", "v1", "messages":
                assert set(body) == {"id", "message", "tokens", "theme", "visible_on_network", "is_active"}
                check_id(body["id"])
                check_id(body["theme"])
                check_tokens(body["tokens"])
                assert all(f"{{{token['name']}}}" in body["message"] for token in body["tokens"])
                self.messages.append(body | {"id": identity(body["id"]["name"])})
                return self.messages[-1]
            case ("POST", "v1", "message", key, "trigger") | ("GET", "v1", "message", key, "clear"):
                return self._switch(key, body if request.method == "POST" else None)
            case "GET", "v1", "stage", "message":
                return self.stage
            case "PUT", "v1", "stage", "message":
                assert request.content_type == "application/json" and isinstance(body, str)
                self.stage = body
            case "DELETE", "v1", "stage", "message":
                self.stage = ""
            case "GET", "v1", "look", "current":
                return {"id": identity("Look"), "screens": [{"messages": shown} for shown in self.look]}
            case "GET", "v1", "presentation", "slide_index":
                position = self.presentation and {"index": 0, "presentation_id": identity(self.presentation)}
                return {"presentation_index": position}
            case "GET", "v1", "status", "layers":
                return {"slide": self.slide_layer, "messages": bool(self.showing())}
            case "GET", "v1", "library", library:
                if library not in self.library:
                    return web.Response(status=404)
                return {"updateType": "all", "items": list(map(identity, self.library[library]))}
            case "GET", "v1", "library", library, presentation, index, "trigger":
                assert presentation in self.library[library]
                self.on_slide(int(index))
                self.present(presentation)
            case "GET", "v1", "clear", "layer", "slide":
                self.slide_layer = False
            case _:
                raise LookupError("not a documented route")

    def _switch(self, key, tokens):
        message = next((one for one in self.messages if key in (one["id"]["uuid"], one["id"]["name"])), None)
        if message is None:
            return web.Response(status=404)
        if tokens is not None:
            check_tokens(tokens)
            assert [token["name"] for token in tokens] == [token["name"] for token in message["tokens"]]
            message["tokens"] = tokens
            self.triggers += 1
        message["is_active"] = tokens is not None and self.obeys


class FreeShow(Server):
    def __init__(self):
        super().__init__()
        self.slide = None
        self.variables = {}
        self.lacks = ()

    def is_check(self, request, body):
        return body["action"] == "get_output"

    def answer(self, request, body):
        assert (request.method, request.path) == ("POST", "/")
        match body:
            case {"action": "get_output"}:
                return {"action": "get_output", "data": {"slide": self.slide}}
            case {"action": "start_scripture", "reference": str(reference)}:
                if reference not in self.lacks:
                    self.slide = {"id": "temp", "tempItems": [reference, body.get("id")]}
            case {"action": "clear_slide"}:
                self.slide = None
            case {"action": "change_variable", "name": str(name), "key": "text", "value": str(value)}:
                self.variables[name] = value
            case _:
                raise LookupError("not a documented action")


class VMix(Server):
    INPUTS = ("Camera", "Verse", "Speaker")

    def __init__(self):
        super().__init__()
        self.fields = {"Headline.Text": "", "Description.Text": ""}
        self.overlays = dict.fromkeys("1234")
        self.login = None

    def is_check(self, request, body):
        return not request.query

    def answer(self, request, body):
        assert (request.method, request.path) == ("GET", "/api/")
        if request.headers.get("Authorization") != self.login:
            return web.Response(status=401)
        match dict(request.query):
            case {"Function": "SetText", "Input": "Verse", "SelectedIndex": index, "Value": text}:
                self.fields[list(self.fields)[int(index)]] = text
            case {"Function": "SetText", "Input": "Verse", "SelectedName": name, "Value": text}:
                assert name in self.fields
                self.fields[name] = text
            case {"Function": function, **rest}:
                channel, direction = function.removeprefix("OverlayInput")[0], function[13:]
                self.overlays[channel] = {"In": rest.get("Input"), "Out": None}[direction]
            case _:
                return web.Response(body=self.state())
        return web.Response(text="Function completed successfully.")

    def state(self):
        root = ElementTree.Element("vmix")
        inputs, overlays = (ElementTree.SubElement(root, tag) for tag in ("inputs", "overlays"))
        for number, title in enumerate(self.INPUTS, 1):
            entry = ElementTree.SubElement(inputs, "input", number=str(number), title=title)
            for index, (name, text) in enumerate(self.fields.items() if title == "Verse" else ()):
                ElementTree.SubElement(entry, "text", index=str(index), name=name).text = text
        for channel, title in self.overlays.items():
            ElementTree.SubElement(overlays, "overlay", number=channel).text = title and str(
                self.INPUTS.index(title) + 1
            )
        return ElementTree.tostring(root)
