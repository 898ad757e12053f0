"""A server that knows only the requests that a nested scene needs, and has no colour source."""

import asyncio
import contextlib
import itertools
import json

import pytest
from websockets.asyncio.server import serve

from tests.outputs.fakes import reports
from tests.support.link import eventually, slide
from versecue.integrations import obs


class BareObs:
    def __init__(self):
        self.scenes = {"Camera": []}
        self.inputs = {}
        self.batches = 0
        self.gate = asyncio.Semaphore(100)  # each batch waits here for its answer
        self.before_listing = []  # edits that the user makes just as the scenes are asked for
        self._ids = itertools.count(1)

    def showing(self, scene="Camera"):
        names = [item["sourceName"] for item in self.scenes[scene] if item["sceneItemEnabled"]]
        nested = [text for name in names if name in self.scenes for text in self.showing(name)]
        return nested + [self.inputs[name]["text"] for name in names if name in self.inputs]

    def rename(self, old, new):
        """Gives the event."""
        if old in self.scenes:
            self.scenes[new], kind = self.scenes.pop(old), "Scene"
        else:
            self.inputs[new], kind = self.inputs.pop(old), "Input"
        for item in itertools.chain(*self.scenes.values()):
            item["sourceName"] = new if item["sourceName"] == old else item["sourceName"]
        return {
            "eventType": f"{kind}NameChanged",
            "eventData": {f"old{kind}Name": old, f"{kind.lower()}Name": new},
        }

    async def converse(self, socket):
        await socket.send(json.dumps({"op": 0, "d": {"rpcVersion": 1}}))
        async for text in socket:
            op, data = (frame := json.loads(text))["op"], frame["d"]
            while self.before_listing and data.get("requestType") == "GetSceneList":
                await socket.send(json.dumps({"op": 5, "d": self.before_listing.pop()()}))
            body = (
                self._respond(data)
                if op == 6
                else {"results": [*map(self._respond, data.get("requests", ()))]}
            )
            if op == 8:
                self.batches += 1
                await self.gate.acquire()
            await socket.send(json.dumps({"op": op + 1, "d": {"requestId": data.get("requestId"), **body}}))

    def _respond(self, request):
        try:
            answer = self._answer(request["requestType"], request["requestData"])
        except KeyError:
            return {"requestStatus": {"result": False, "code": 600}}
        known = answer is not None
        return {"requestStatus": {"result": known, "code": 100 if known else 204}, "responseData": answer}

    def _answer(self, kind, data):
        match kind:
            case "GetSceneList":
                return {"scenes": [{"sceneName": name} for name in self.scenes]}
            case "GetCurrentProgramScene":
                return {"currentProgramSceneName": "Camera"}
            case "GetInputKindList":
                return {"inputKinds": ["text_ft2_source_v2"]}
            case "GetSceneItemList":
                return {"sceneItems": self.scenes[data["sceneName"]]}
            case "GetInputSettings":
                return {"inputKind": "text_ft2_source_v2", "inputSettings": self.inputs[data["inputName"]]}
            case "CreateInput":
                self.inputs[data["inputName"]] = data["inputSettings"]
                return self._answer("CreateSceneItem", data | {"sourceName": data["inputName"]})
            case "CreateSceneItem":
                item = {"sceneItemId": next(self._ids), "sceneItemEnabled": True} | data
                self.scenes[data["sceneName"]].append(item)
                return item
            case "CreateScene":
                self.scenes[data["sceneName"]] = []
            case "SetSceneName" if data["newSceneName"] not in self.scenes:
                self.rename(data["sceneName"], data["newSceneName"])
            case "SetInputName" if data["newInputName"] not in self.inputs:
                self.rename(data["inputName"], data["newInputName"])
            case "SetInputSettings":
                self.inputs[data["inputName"]] |= data["inputSettings"]
            case "SetSceneItemEnabled":
                items = {item["sceneItemId"]: item for item in self.scenes[data["sceneName"]]}
                items[data["sceneItemId"]] |= data
            case _:
                return None
        return {}


@contextlib.asynccontextmanager
async def running(link, fake):
    async with (
        serve(fake.converse, "127.0.0.1", 0) as server,
        link.running(obs, obs.Config(port=server.sockets[0].getsockname()[1])),
    ):
        yield


async def test_the_verse_does_not_depend_on_what_only_makes_it_look_better(link):
    fake = BareObs()
    link.set(live=slide())
    async with running(link, fake):
        await reports(link, "ready")
        assert fake.showing() == ["John 11:35 (KJV)", "Jesus wept."]
        link.set(live=None)
        await eventually(lambda: not fake.showing())


@pytest.mark.parametrize("name", ["VerseCue", "VerseCue Text"])
async def test_a_renaming_during_a_survey_leaves_no_second_copy(link, monkeypatch, name):
    monkeypatch.setattr(obs, "SURVEY_EVERY_S", 0.05)
    fake = BareObs()
    link.set(live=slide())
    async with running(link, fake):
        await reports(link, "ready")
        fake.before_listing.append(lambda: fake.rename(name, "Mine"))
        await eventually(lambda: not fake.before_listing and "Mine" not in fake.scenes | fake.inputs)
        link.set(live=None)
        await eventually(lambda: not fake.showing())


async def test_a_verse_undone_while_a_slow_obs_draws_it_does_not_stay(link):
    fake, right, wrong = BareObs(), slide(), slide("John.3.16", "For God so loved")
    fake.gate = asyncio.Semaphore(0)
    async with running(link, fake):
        await eventually(lambda: fake.batches == 1)
        link.set(live=right)
        await asyncio.sleep(0.05)
        link.set(live=wrong)
        fake.gate.release()
        await eventually(lambda: wrong.page_text in fake.showing())
        link.set(live=right)
        for _ in range(10):
            fake.gate.release()
        await eventually(lambda: right.page_text in fake.showing())
