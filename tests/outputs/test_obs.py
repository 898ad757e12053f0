"""Against a real OBS. The tests share it, so each names its own scenes and puts back what it changes."""

import asyncio
import signal
from functools import partial

import pytest

from tests.outputs.fakes import AWKWARD, failure, reports
from tests.support.link import eventually, slide
from tests.support.obs import running_obs
from versecue.engine.bible.reference import Ref
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.state import Wording
from versecue.integrations import obs as output
from versecue.integrations.link import Health
from versecue.integrations.obs import websocket

pytestmark = pytest.mark.rig
TEXT = "VerseCue Text"
WHITE = 0xFFFFFFFF
PANEL = (38, 489, 1242, 699)


@pytest.fixture(scope="module")
def shared_obs():
    with running_obs() as obs:
        yield obs


@pytest.fixture
def obs(shared_obs):
    shared_obs.call("SetStudioModeEnabled", studioModeEnabled=False)
    shared_obs.call("SetCurrentProgramScene", sceneName="Scene")
    return shared_obs


def running(link, obs, **settings):
    return link.running(output, output.Config(**{"port": obs.port, "password": obs.password} | settings))


async def sees(condition):
    """Asks OBS from a thread, so that the output runs on meanwhile."""
    return await eventually(partial(asyncio.to_thread, condition))


def inside(box, outer):
    return box and outer[0] < box[0] and outer[1] < box[1] and box[2] < outer[2] and box[3] < outer[3]


async def test_with_only_the_password_the_verse_appears_and_leaves(obs, link):
    async with running(link, obs):
        await reports(link, "ready")
        await sees(lambda: obs.screenshot().getbbox() is None)
        link.set(live=slide(text=AWKWARD))
        await sees(lambda: inside(obs.lettering(), PANEL))
        assert (obs.text(), obs.text("VerseCue Reference")) == (AWKWARD, "John 11:35 (KJV)")
        link.set(on_air=False)
        await sees(lambda: obs.screenshot().getbbox() is None)
        link.set(on_air=True)
        await sees(obs.lettering)
    await sees(lambda: obs.screenshot().getbbox() is None)
    assert obs.text() == ""


async def test_the_longest_verse_in_two_translations_fills_its_panel_and_stays_inside(obs, link, library):
    first, second = (translation.text(Ref.from_osis("Esth.8.9")) for translation in library.translations[:2])
    link.set(live=slide("Esth.8.9", first, second=Wording(second, "NHEB", copyright="© Its publisher")))
    async with running(link, obs):
        await sees(lambda: inside(box := obs.lettering(), PANEL) and box[2] > 1000)
        assert obs.screenshot().getbbox()[1] >= PANEL[1]
        assert obs.text("VerseCue Copyright") == "© Its publisher"


async def test_a_new_scene_gets_the_verse_above_its_camera_and_readable_on_white(obs, link):
    link.set(live=slide())
    async with running(link, obs):
        obs.add_scene("Window")
        await sees(lambda: "VerseCue" in obs.items("Window"))
        settings = {"color": WHITE, "width": 1280, "height": 720}
        obs.call(
            "CreateInput",
            sceneName="Window",
            inputName="Sun",
            inputKind="color_source_v3",
            inputSettings=settings,
        )

        def readable():
            picture = obs.screenshot("Window").convert("L")
            return picture.getpixel((9, 9)) > 245 and picture.getpixel((1200, 600)) < 80

        await sees(readable)


async def test_only_named_scenes_get_it_and_a_misspelt_one_is_reported(obs, link):
    obs.add_scene("Pulpit wide")
    obs.add_scene("Welcome")
    async with running(link, obs, scenes=["pulpit*", "Lecturn"]):
        await reports(link, "warning", 'no scene called "Lecturn"')
    assert (list(obs.items("Pulpit wide")), list(obs.items("Welcome"))) == (["VerseCue"], [])


async def test_a_scene_inside_another_does_not_show_it_twice(obs, link):
    obs.add_scene("Inset")
    obs.add_scene("Split")
    obs.call("CreateSceneItem", sceneName="Split", sourceName="Inset")
    async with running(link, obs):
        await reports(link, "ready")
    assert (list(obs.items("Split")), list(obs.items("Inset"))) == (["Inset", "VerseCue"], [])


async def test_speech_is_held_while_a_named_scene_is_live(obs, link):
    obs.add_scene("Band")
    obs.call("SetCurrentProgramScene", sceneName="Band")
    async with running(link, obs, hold_during=["band"]):
        assert await eventually(lambda: link.restraint) == '"Band" is live in OBS'
        obs.call("SetCurrentProgramScene", sceneName="Scene")
        await eventually(lambda: link.restraint is None)


async def test_the_users_styling_is_kept(obs, link):
    link.set(live=slide())
    async with running(link, obs):
        await reports(link, "ready")
    before = obs.call("GetInputSettings", inputName=TEXT)["inputSettings"]
    styling = {"font": {"face": "DejaVu Serif", "size": 20}, "custom_width": 600}
    obs.call("SetInputSettings", inputName=TEXT, inputSettings=styling)
    item = {"sceneName": "VerseCue", "sceneItemId": obs.items("VerseCue")[TEXT]["sceneItemId"]}
    obs.call("SetSceneItemTransform", **item, sceneItemTransform={"positionY": 10})
    link.set(live=slide(text="word " * 150))
    async with running(link, obs):
        await sees(obs.text)
    after = obs.call("GetInputSettings", inputName=TEXT)["inputSettings"]
    assert after == before | styling
    assert obs.items("VerseCue")[TEXT]["sceneItemTransform"]["positionY"] == 10
    obs.call("RemoveInput", inputName=TEXT)
    await sees(lambda: obs.text() is None)


@pytest.mark.parametrize("what", ["source", "scene", "placing"])
async def test_what_the_user_deletes_comes_back_with_the_verse(obs, link, what):
    def ids():
        return obs.items("Scene")["VerseCue"]["sceneItemId"], obs.items("VerseCue")[TEXT]["sceneItemId"]

    def restored():
        try:
            return ids() != before and obs.text() == "Jesus wept." and obs.lettering()
        except LookupError:
            return False

    link.set(live=slide())
    async with running(link, obs):
        await reports(link, "ready")
        before = ids()
        if what == "source":
            obs.call("RemoveInput", inputName=TEXT)
        elif what == "scene":
            obs.call("RemoveScene", sceneName="VerseCue")
        else:
            obs.call("RemoveSceneItem", sceneName="Scene", sceneItemId=before[0])
        await sees(lambda: inside(restored(), PANEL))
        await reports(link, "ready")


async def test_a_renaming_strands_no_verse(obs, link):
    link.set(live=slide())
    async with running(link, obs):
        await reports(link, "ready")
        obs.call("SetInputName", inputName=TEXT, newInputName="Mine")
        obs.call("SetSceneName", sceneName="VerseCue", newSceneName="Lower third")
        link.set(live=None)
        await sees(lambda: obs.text() == "" and obs.screenshot().getbbox() is None)
    assert list(obs.items("Scene")) == ["VerseCue"]


async def test_a_source_that_reads_a_file_is_reported(obs, link):
    async with running(link, obs):
        await reports(link, "ready")
        obs.call("SetInputSettings", inputName=TEXT, inputSettings={"from_file": True})
        await reports(link, "warning", "reads its text from a file")
        obs.call("SetInputSettings", inputName=TEXT, inputSettings={"from_file": False})


async def test_another_scene_collection_gets_the_verse_and_the_first_keeps_no_old_one(obs, link):
    link.set(live=slide())
    async with running(link, obs):
        await sees(obs.lettering)
        await asyncio.to_thread(obs.call, "CreateSceneCollection", sceneCollectionName="Evening")
        await sees(lambda: obs.text() == "Jesus wept." and obs.lettering())
        link.set(live=None)
        await sees(lambda: obs.text() == "")
        await asyncio.to_thread(obs.call, "SetCurrentSceneCollection", sceneCollectionName="Untitled")
        await sees(lambda: obs.text() == "" and obs.screenshot().getbbox() is None)


async def test_a_wrong_password_is_named_but_not_repeated(obs, link):
    async with running(link, obs, password="hunter2") as attempt:
        problem = await failure(attempt)
    assert isinstance(problem, Misconfigured)
    assert "refused the password" in problem.cause
    assert "hunter2" not in str(problem)


async def test_a_frozen_obs_is_given_up(obs, link, monkeypatch):
    async with running(link, obs) as attempt:
        await reports(link, "ready")
        monkeypatch.setattr(websocket, "TIMEOUT_S", 0.2)
        obs.process.send_signal(signal.SIGSTOP)
        try:
            link.set(live=slide())
            assert "did not answer in time" in (await failure(attempt)).cause
        finally:
            obs.process.send_signal(signal.SIGCONT)


async def test_the_verse_that_obs_saved_when_it_quit_is_removed_when_it_returns(obs, link, monkeypatch):
    link.set(live=slide())
    async with running(link, obs):
        await sees(obs.lettering)  # all is in place, so the next attempt's first survey is its last
    monkeypatch.setattr(output, "SURVEY_EVERY_S", 3600)
    monkeypatch.setattr(output, "AFTER_REMOVAL_S", 60)
    link.report(Health("starting"))
    async with running(link, obs) as attempt:
        await reports(link, "ready")
        await asyncio.to_thread(obs.stop)
        assert isinstance(await failure(attempt), Unavailable)
    assert obs.process.returncode == 0
    link.set(live=None)
    obs.start()
    assert obs.text() == "Jesus wept."
    async with running(link, obs):
        await sees(lambda: obs.text() == "" and obs.screenshot().getbbox() is None)


async def test_in_studio_mode_the_program_follows_without_a_transition(obs, link):
    def showing_on_program():
        return obs.call("GetSourceActive", sourceName=TEXT)["videoActive"]

    async with running(link, obs):
        await reports(link, "ready")
        obs.call("SetStudioModeEnabled", studioModeEnabled=True)
        link.set(live=slide())
        await sees(showing_on_program)
        link.set(live=None)
        await sees(lambda: not showing_on_program())


async def test_a_first_start_in_studio_mode_asks_for_a_transition(obs, link):
    async with running(link, obs):
        await reports(link, "ready")
    obs.add_scene("Never used")
    obs.call("SetCurrentProgramScene", sceneName="Never used")
    await sees(lambda: not obs.call("GetSourceActive", sourceName="VerseCue")["videoActive"])
    obs.call("SetStudioModeEnabled", studioModeEnabled=True)
    async with running(link, obs):
        await reports(link, "warning", "Studio Mode")
        obs.call("TriggerStudioModeTransition")
        await reports(link, "ready")
