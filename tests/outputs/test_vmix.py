import pytest
from aiohttp import web

from tests.outputs.fakes import AWKWARD, VMix, failure, reports
from tests.support.link import eventually, slide
from versecue.engine.problems import Misconfigured
from versecue.integrations import vmix


@pytest.fixture
async def mix():
    async with VMix() as fake:
        yield fake


def running(link, mix, **settings):
    return link.running(vmix, vmix.Config(port=mix.port, **settings))


async def test_any_title_gets_the_verse_word_for_word(mix, link):
    link.set(live=slide(text=AWKWARD))
    async with running(link, mix, overlay=3):
        await eventually(lambda: mix.overlays["3"] == "Verse")
        assert mix.fields == {"Headline.Text": AWKWARD, "Description.Text": "John 11:35 (KJV)"}


async def test_another_input_on_the_channel_is_neither_removed_nor_replaced(mix, link):
    link.set(live=slide())
    async with running(link, mix):
        await eventually(lambda: mix.overlays["1"])
        mix.overlays["1"] = "Speaker"
        link.set(live=None)
        await mix.checked_twice()
        link.set(live=slide("John.3.16"))
        await reports(link, "warning", '"Speaker" is on vMix overlay 1')
        assert mix.overlays["1"] == "Speaker"
        mix.overlays["1"] = None
        await eventually(lambda: mix.overlays["1"] == "Verse")


async def test_with_no_overlay_only_the_text_changes(mix, link):
    link.set(live=slide())
    async with running(link, mix, overlay=0, fields={"Description.Text": "{text}"}):
        await eventually(lambda: mix.fields["Description.Text"])
        assert not any(mix.overlays.values())
    assert mix.fields["Description.Text"] == ""


@pytest.mark.parametrize("state", ["", "<vmix><version>27</version></vmix>", "<vmix><inputs>\x0b"])
async def test_a_state_that_cannot_be_read_does_not_keep_the_verse_off(mix, link, state):
    usual = mix.answer
    mix.answer = lambda request, body: usual(request, body) if request.query else web.Response(text=state)
    link.set(live=slide())
    async with running(link, mix):
        await reports(link, "ready")
        assert (mix.overlays["1"], mix.fields["Headline.Text"]) == ("Verse", "Jesus wept.")
    assert mix.overlays["1"] is None


async def test_a_verse_is_taken_out_though_the_state_does_not_show_it_yet(mix, link):
    lagging = mix.state()
    mix.state = lambda: lagging
    link.set(live=slide())
    async with running(link, mix):
        await mix.checked_twice()
        assert mix.overlays["1"] == "Verse"
        link.set(live=None)
        await eventually(lambda: mix.overlays["1"] is None)


async def test_a_wrong_field_is_answered_with_the_right_ones(mix, link):
    link.set(live=slide())
    async with running(link, mix, fields={"Body": "{text}"}) as attempt:
        assert "no text field Body. It has Description.Text, Headline.Text" in (await failure(attempt)).cause
    assert not any(mix.overlays.values())


async def test_a_missing_title_is_named(mix, link):
    async with running(link, mix, input="Bible") as attempt:
        assert 'no input called "Bible"' in (await failure(attempt)).cause


async def test_it_logs_in(mix, link):
    mix.login = "Basic YWRtaW46b3Blbg=="
    async with running(link, mix, username="admin", password="shut") as attempt:
        assert isinstance(await failure(attempt), Misconfigured)
    async with running(link, mix, username="admin", password="open"):
        await reports(link, "ready")
