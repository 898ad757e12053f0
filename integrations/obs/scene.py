"""Our nested scene in OBS: making whatever is missing of it, and placing it in the user's scenes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from versecue.engine.problems import Unavailable
from versecue.integrations.common.names import is_listed
from versecue.integrations.obs import layout
from versecue.integrations.obs.layout import SCENE, Source
from versecue.integrations.obs.settings import Config
from versecue.integrations.obs.websocket import Connection, Data, Refused

TEXT_KINDS = ("text_gdiplus", "text_ft2_source")
COLOUR_KIND = "color_source"


@dataclass(frozen=True)
class Part:
    """One of our sources, as it stands in our scene."""

    container: str  # our scene, or a group that the user made in it
    item_id: int
    kind: str
    box: tuple[float, float] | None = field(compare=False)  # that it shrinks to fit
    settings: Data = field(compare=False)

    @property
    def address(self) -> Data:
        return {"sceneName": self.container, "sceneItemId": self.item_id}


@dataclass(frozen=True)
class Survey:
    parts: dict[str, Part]
    live_scene: str
    missing_scenes: list[str]
    awaits_transition: bool


async def arrange(obs: Connection, config: Config, renamed: Callable[[], bool]) -> Survey:
    """Change nothing that is already there. While something of ours is `renamed`, it only looks missing."""
    listing = await obs.call("GetSceneList")
    if "currentProgramSceneName" not in listing:
        listing |= await obs.call("GetCurrentProgramScene")
    if not listing.get("currentProgramSceneName"):
        raise Refused("OBS has no scenes loaded.", "If it is starting, close any dialog that it has open.")
    names = [scene["sceneName"] for scene in listing["scenes"]]
    theirs = {name: await _items(obs, name) for name in names if name != SCENE}
    if SCENE not in names and not renamed():
        await _drop_remains(obs, theirs.values())
        await obs.call("CreateScene", sceneName=SCENE)
    parts = await _furnish(obs, config, renamed)
    in_use = {listing["currentProgramSceneName"], listing.get("currentPreviewSceneName")}
    # A scene inside another would show the verse a second time there, perhaps as a thumbnail.
    nested = {item["sourceName"] for items in theirs.values() for item in items} - in_use
    inside_ours = {item["sourceName"] for item in await _items(obs, SCENE)}
    for name, items in theirs.items():
        wanted = is_listed(name, config.scenes) if config.scenes else name not in nested
        if wanted and name not in inside_ours:
            await _place(obs, name, items)
    missing = [wish for wish in config.scenes if not any(is_listed(name, [wish]) for name in names)]
    live = listing["currentProgramSceneName"]
    placed = any(
        item["sourceName"] == SCENE and item.get("sceneItemEnabled") for item in theirs.get(live, ())
    )
    # Studio Mode's program is a copy of the scene, made at the last transition.
    awaits = placed and bool(listing.get("currentPreviewSceneName")) and not await _is_active(obs)
    return Survey(parts, live, missing, awaits)


async def _is_active(obs: Connection) -> bool:
    return bool((await obs.wish("GetSourceActive", sourceName=SCENE)).get("videoActive", True))


async def _items(obs: Connection, scene: str) -> list[Data]:
    """With those inside groups, each marked with its `container`."""
    items = [
        item | {"container": scene}
        for item in (await obs.call("GetSceneItemList", sceneName=scene))["sceneItems"]
    ]
    for group in [item["sourceName"] for item in items if item.get("isGroup")]:
        inner = (await obs.call("GetGroupSceneItemList", sceneName=group))["sceneItems"]
        items += [item | {"container": group} for item in inner]
    return items


async def _drop_remains(obs: Connection, scenes: Iterable[list[Data]]) -> None:
    """A deleted scene keeps its name taken until every scene that nested it has been drawn again."""
    for items in scenes:
        for item in [item for item in items if item["sourceName"] == SCENE and item.get("isGroup") is False]:
            await obs.call("RemoveSceneItem", sceneName=item["container"], sceneItemId=item["sceneItemId"])
            items.remove(item)


async def _furnish(obs: Connection, config: Config, renamed: Callable[[], bool]) -> dict[str, Part]:
    items = {item["sourceName"]: item for item in await _items(obs, SCENE)}
    needed = [source for source in layout.SOURCES if source.name != layout.BACKDROP or config.backdrop]
    missing = [source for source in needed if source.name not in items]
    if missing and not renamed() and await _add(obs, missing):
        items = {item["sourceName"]: item for item in await _items(obs, SCENE)}
    parts = {}
    for source in layout.SOURCES:
        if item := items.get(source.name):
            found = await obs.call("GetInputSettings", inputName=source.name)
            shape = item.get("sceneItemTransform", {})
            fits = shape.get("boundsType") == layout.SHRINK_TO_FIT
            box = (shape["boundsWidth"], shape["boundsHeight"]) if fits else None
            parts[source.name] = Part(
                item["container"], item["sceneItemId"], found["inputKind"], box, found["inputSettings"]
            )
    return parts


async def _add(obs: Connection, sources: Sequence[Source]) -> bool:
    """Whether any was added."""
    video = await obs.wish("GetVideoSettings")
    canvas = video.get("baseWidth", 1920), video.get("baseHeight", 1080)
    kinds = (await obs.call("GetInputKindList"))["inputKinds"]
    existing = {entry["inputName"] for entry in (await obs.wish("GetInputList")).get("inputs", ())}
    if not any(kind.startswith(COLOUR_KIND) for kind in kinds):  # outlined words can do without a panel
        sources = [source for source in sources if source.name != layout.BACKDROP]
    for source in sources:
        hidden = {"sceneName": SCENE, "sceneItemEnabled": False}
        if source.name in existing:  # the user took it out of our scene, but uses it elsewhere
            made = await obs.call("CreateSceneItem", sourceName=source.name, **hidden)
        else:
            kind = _newest(kinds, TEXT_KINDS if source.size else (COLOUR_KIND,))
            settings = source.settings(kind, canvas)
            made = await obs.call(
                "CreateInput", inputName=source.name, inputKind=kind, inputSettings=settings, **hidden
            )
        item = {"sceneName": SCENE, "sceneItemId": made["sceneItemId"]}
        await obs.wish("SetSceneItemTransform", **item, sceneItemTransform=source.transform(canvas))
        if source.name == layout.BACKDROP:
            await obs.wish("SetSceneItemIndex", **item, sceneItemIndex=0)
    return bool(sources)


def _newest(kinds: list[str], families: tuple[str, ...]) -> str:
    for family in families:
        if found := [kind for kind in kinds if kind.startswith(family)]:
            return max(found)
    raise Unavailable(
        f"OBS has no source of the kind {families[-1]}.", "Install OBS again, with its plugins."
    )


async def _place(obs: Connection, scene: str, items: list[Data]) -> None:
    """Locked, so that it is not dragged by mistake. While locked it stays above a camera added later."""
    ours = next((item for item in items if item["sourceName"] == SCENE), None)
    top = sum(item["container"] == scene for item in items) - 1
    if ours is None:
        made = await obs.call("CreateSceneItem", sceneName=scene, sourceName=SCENE)
        await obs.wish(
            "SetSceneItemLocked", sceneName=scene, sceneItemId=made["sceneItemId"], sceneItemLocked=True
        )
    elif ours["container"] == scene and ours.get("sceneItemLocked") and ours["sceneItemIndex"] != top:
        await obs.call(
            "SetSceneItemIndex", sceneName=scene, sceneItemId=ours["sceneItemId"], sceneItemIndex=top
        )
