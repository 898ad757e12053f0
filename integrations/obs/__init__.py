"""OBS Studio through obs-websocket 5.

The words live in one scene of our own, nested in the user's. A camera cut or Studio Mode then shows the
same sources, so it can neither lose the verse nor bring back an old one.
"""

import asyncio
import contextlib
import time

from versecue.engine.state import State
from versecue.integrations.common.following import changes, farewell, race
from versecue.integrations.common.names import is_listed
from versecue.integrations.common.peer import Peer
from versecue.integrations.common.templates import places
from versecue.integrations.link import Health, Link
from versecue.integrations.obs import layout
from versecue.integrations.obs.scene import Part, Survey, arrange
from versecue.integrations.obs.settings import Config
from versecue.integrations.obs.websocket import Connection, Data, Refused, Request, connect

__all__ = ["Config", "run"]

SURVEY_EVERY_S = 2.0  # older versions send no event when a source's settings change
SETTLE_S = 0.1  # one edit in OBS sends a burst of events
# OBS 29 removes every scene before it says that it is quitting, and a request meanwhile can crash it.
AFTER_REMOVAL_S = 1.0
OUR_OWN_ECHOES = ("SceneItemEnableStateChanged", "InputSettingsChanged")

Texts = dict[str, str] | None
UNKNOWN: Texts = {}


class _Obs:
    def __init__(self, config: Config, link: Link, connection: Connection) -> None:
        self._config = config
        self._link = link
        self._obs = connection
        self._parts: dict[str, Part] = {}
        self._drawn = UNKNOWN  # what OBS shows
        # Of renamings, which would strand a verse in a source that we cannot find.
        self._undo: list[Request] = []
        self._edited = asyncio.Event()
        self._calm_at = 0.0  # when OBS has settled after the last edit
        self._drawing = asyncio.Lock()
        connection.on_event = self._notice

    async def serve(self) -> None:
        try:
            await race(self._obs.lost(), self._follow(), self._tend())
        except asyncio.CancelledError:
            if self._parts:
                await farewell(self._obs.batch(self._requests(None)))
            raise

    def _notice(self, kind: str, data: Data) -> None:
        if kind == "CurrentProgramSceneChanged":
            self._hold_for(data["sceneName"])
        elif kind in ("ExitStarted", "CurrentSceneCollectionChanging", "CurrentSceneCollectionChanged"):
            self._obs.unloading = kind != "CurrentSceneCollectionChanged"
            self._parts, self._drawn = {}, UNKNOWN
        elif kind == "SceneNameChanged" and data["oldSceneName"] == layout.SCENE:
            self._undo.append(
                ("SetSceneName", {"sceneName": data["sceneName"], "newSceneName": layout.SCENE})
            )
        elif kind == "InputNameChanged" and (ours := data["oldInputName"]) in self._parts:
            self._undo.append(("SetInputName", {"inputName": data["inputName"], "newInputName": ours}))
        if kind not in OUR_OWN_ECHOES:
            maybe_quitting = kind == "SceneRemoved" and not self._obs.unloading
            self._note_edit(AFTER_REMOVAL_S if maybe_quitting else SETTLE_S)

    def _note_edit(self, settle_s: float) -> None:
        self._calm_at = max(self._calm_at, time.monotonic() + settle_s)
        self._edited.set()

    def _hold_for(self, scene: str) -> None:
        held = is_listed(scene, self._config.hold_during)
        self._link.restrain(f'"{scene}" is live in OBS' if held else None)

    async def _follow(self) -> None:
        async for _ in changes(self._link, _texts):
            try:
                await self._draw()
            except Refused:
                self._note_edit(SETTLE_S)

    async def _tend(self) -> None:
        refused = False
        while True:
            self._edited.clear()
            try:
                while self._undo:
                    await self._obs.batch([self._undo.pop()])
                survey = await arrange(self._obs, self._config, lambda: bool(self._undo))
                if not self._edited.is_set():  # or else the scene may have changed since
                    self._hold_for(survey.live_scene)
                async with self._drawing:
                    if survey.parts != self._parts:
                        self._drawn = UNKNOWN
                    self._parts = survey.parts
                await self._draw()
                self._link.report(_health(survey))
                refused = False
            except Refused as problem:
                if refused and not self._obs.unloading:  # once is only a race with the operator
                    self._link.report(Health("warning", problem.cause, problem.cure))
                refused = True
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(SURVEY_EVERY_S):
                    await self._edited.wait()
            await self._settled()

    async def _settled(self) -> None:
        """Within a limit, as a script may edit OBS without end."""
        limit = time.monotonic() + SURVEY_EVERY_S
        while (wait_s := min(self._calm_at, limit) - time.monotonic()) > 0:
            await asyncio.sleep(wait_s)

    async def _draw(self) -> None:
        """Until OBS has what is live now, which may change again while it answers."""
        async with self._drawing:
            while self._parts and self._drawn != (texts := _texts(self._link.state)):
                self._drawn = UNKNOWN
                await self._obs.batch(self._requests(texts))
                self._drawn = texts

    def _requests(self, texts: Texts) -> list[Request]:
        words: list[Request] = []
        switches: list[Request] = []
        for name, part in self._parts.items():
            if name == layout.BACKDROP:
                shown = texts is not None and self._config.backdrop
            else:
                shown = bool(text := texts[name] if texts else "")
                words.append(
                    ("SetInputSettings", {"inputName": name, "inputSettings": _settings(part, text)})
                )
            switches.append(("SetSceneItemEnabled", part.address | {"sceneItemEnabled": shown}))
        return words + switches if texts else switches + words


async def run(config: Config, link: Link) -> None:
    cure = "Open OBS, enable Tools > WebSocket Server Settings, and check obs.host and obs.port."
    peer = Peer("OBS", config.host, config.port, cure)
    async with connect(peer, config.password.get_secret_value()) as connection:
        await _Obs(config, link, connection).serve()


def _texts(state: State) -> Texts:
    if not (slide := state.showing):
        return None
    values = places(slide)
    return {
        layout.TEXT: values["text"],
        layout.REFERENCE: slide.caption,
        layout.COPYRIGHT: values["copyright"],
    }


def _settings(part: Part, text: str) -> Data:
    settings: Data = {"text": text}
    if part.box and layout.has_our_wrapping(part.settings):
        wrapping = layout.wrapping(part.kind, *(side * layout.spread(text) for side in part.box))
        if not wrapping.items() <= part.settings.items():
            settings |= wrapping
            part.settings.update(wrapping)
    return settings


def _health(survey: Survey) -> Health:
    for name, part in survey.parts.items():
        if part.settings.get("from_file") or part.settings.get("read_from_file"):
            cause = f'The OBS source "{name}" reads its text from a file, so it cannot show the verse.'
            return Health("warning", cause, "Turn that off in its properties.")
    if survey.awaits_transition:
        cause = (
            f'In Studio Mode, OBS still shows "{survey.live_scene}" as it was before verses were added to it.'
        )
        return Health("warning", cause, "Press Transition once.")
    if survey.missing_scenes:
        cause = f'OBS has no scene called "{survey.missing_scenes[0]}".'
        return Health("warning", cause, "Correct obs.scenes, or switch to the scene collection that has it.")
    return Health("ready")
