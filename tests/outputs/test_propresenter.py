import pytest
from aiohttp import web

from tests.outputs.fakes import AWKWARD, ProPresenter, failure, reports
from tests.support.link import eventually, slide
from versecue.integrations import propresenter

WEPT = {"Text": "Jesus wept.", "Ref": "John 11:35 (KJV)"}


@pytest.fixture
async def pro():
    async with ProPresenter() as fake:
        yield fake


def running(link, pro, **settings):
    return link.running(propresenter, propresenter.Config(port=pro.port, **settings))


async def test_the_message_is_made_and_shows_the_page_word_for_word(pro, link):
    link.set(live=slide(pages=("Before", AWKWARD), page=1))
    async with running(link, pro):
        await eventually(pro.showing)
        assert pro.showing() == {"VerseCue": WEPT | {"Text": AWKWARD}}


async def test_the_churchs_message_keeps_its_theme_and_other_tokens(pro, link):
    message = pro.add_message("Bible / Verse", "TEXT", "Ref", "Series", theme="Ours")
    link.set(live=slide())
    async with running(link, pro, message="bible / verse"):
        await eventually(pro.showing)
        tokens = {"TEXT": WEPT["Text"], "Ref": WEPT["Ref"], "Series": "as it was"}
        assert pro.showing() == {"Bible / Verse": tokens}
    assert pro.messages == [message]
    assert message["theme"] == "Ours"


@pytest.mark.parametrize(
    "tokens",
    [{}, {"tokens": [{"name": "Text"}, {"name": "Ref"}, {"name": "Now", "clock": {"format": {}}}]}],
    ids=["unlisted", "without text"],
)
async def test_tokens_are_filled_however_little_the_api_says_of_them(pro, link, tokens):
    message, usual = pro.add_message("VerseCue", "Text", "Ref"), pro.answer
    listing = [{"id": message["id"], "message": "{Text} ({Ref})", **tokens}]
    pro.answer = lambda request, body: listing if pro.is_check(request, body) else usual(request, body)
    link.set(live=slide())
    async with running(link, pro):
        assert await eventually(pro.showing) == {"VerseCue": WEPT}


async def test_the_nursery_call_stays_up(pro, link):
    pro.add_message("Nursery", "Number", is_active=True)
    link.set(live=slide())
    async with running(link, pro):
        await eventually(lambda: "VerseCue" in pro.showing())
        link.set(live=None)
        await eventually(lambda: list(pro.showing()) == ["Nursery"])


async def test_a_message_that_the_operator_cleared_stays_down_until_the_next_verse(pro, link):
    link.set(live=slide())
    async with running(link, pro):
        await pro.checked_twice()
        pro.messages[0]["is_active"] = False
        await pro.checked_twice()
        assert (pro.triggers, link.health.state) == (1, "ready")
        link.set(live=slide("John.3.16"))
        await eventually(pro.showing)


async def test_a_deleted_message_is_made_again(pro, link):
    link.set(live=slide())
    async with running(link, pro):
        await eventually(pro.showing)
        pro.messages.clear()
        assert await eventually(pro.showing) == {"VerseCue": WEPT}


async def test_a_version_that_cannot_say_what_is_active_is_cleared_to_be_sure(pro, link):
    message = pro.add_message("VerseCue", "Text", "Ref")
    del message["is_active"]
    async with running(link, pro):
        await eventually(lambda: message.get("is_active") is False)


async def test_a_trigger_that_shows_nothing_is_a_warning(pro, link):
    pro.obeys = False
    link.set(live=slide())
    async with running(link, pro):
        await reports(link, "warning", "is not showing")


async def test_a_look_that_hides_messages_is_a_warning_while_it_lasts(pro, link):
    pro.look = [False, False]
    async with running(link, pro):
        await reports(link, "warning", "Look hides messages")
        pro.look = [False, True]
        await reports(link, "ready")


async def test_a_message_without_our_tokens_is_never_triggered(pro, link):
    pro.add_message("VerseCue", "Number")
    link.set(live=slide())
    async with running(link, pro) as attempt:
        assert "no text token called Text or Ref" in (await failure(attempt)).cause
    assert pro.triggers == 0


async def test_a_token_that_is_added_later_is_filled(pro, link):
    message = pro.add_message("VerseCue", "Text")
    link.set(live=slide())
    async with running(link, pro):
        await reports(link, "warning", "no text token called Ref")
        message["tokens"].append({"name": "Ref", "text": {"text": ""}})
        await eventually(lambda: pro.showing() == {"VerseCue": WEPT})


async def test_a_stalled_check_does_not_hold_up_a_verse(pro, link):
    async with running(link, pro):
        await reports(link, "ready")
        pro.stalled, seen = ("/v1/messages",), len(pro.requests)
        await eventually(lambda: any(pro.is_check(*one) for one in pro.requests[seen:]))
        link.set(live=slide())
        assert await eventually(pro.showing) == {"VerseCue": WEPT}


async def test_speech_is_held_only_while_a_named_presentation_is_on_screen(pro, link):
    async with running(link, pro, hold_during=["Song*"]):
        pro.present("Song: Amazing Grace")
        assert "Amazing Grace" in await eventually(lambda: link.restraint)
        pro.slide_layer = False
        await eventually(lambda: link.restraint is None)
        pro.present("Sermon")
        await pro.checked_twice()
        assert link.restraint is None


async def test_the_stage_message_gives_way_to_the_crew(pro, link):
    link.set(live=slide(text=AWKWARD))
    async with running(link, pro, stage_message=True):
        await eventually(lambda: pro.stage == f"{AWKWARD}\nJohn 11:35 (KJV)")
        pro.stage = "Two minutes left"
        link.set(live=None)
        await pro.checked_twice()
        link.set(live=slide("John.3.16"))
        await pro.checked_twice()
        assert pro.stage == "Two minutes left"
        pro.stage = ""
        await eventually(lambda: "John 3:16" in pro.stage)
    assert pro.stage == ""


async def test_a_stage_verse_left_by_a_crash_is_removed(pro, link):
    pro.stage = "And we know\nRomans 8:28 of 28-30 (KJV / NHEB)"
    async with running(link, pro, stage_message=True):
        await eventually(lambda: pro.stage == "")


async def test_the_linked_slide_is_triggered_after_its_files_are_written(pro, link, tmp_path):
    triggered = []
    pro.on_slide = lambda index: triggered.append((index, (tmp_path / "verse.txt").read_text()))
    async with running(link, pro, message="", slide={"folder": tmp_path, "number": 2}):
        link.set(live=slide())
        assert await eventually(lambda: triggered) == [(1, "Jesus wept.")]
        link.set(live=None)
        await eventually(lambda: not pro.slide_layer)
        link.set(live=slide())
        await eventually(lambda: pro.slide_layer)
        pro.present("Amazing Grace")
    assert pro.slide_layer
    assert (tmp_path / "verse.txt").read_text() == ""
    assert pro.messages == []


async def test_a_missing_linked_slide_is_named_before_any_verse(pro, link, tmp_path):
    async with running(link, pro, slide={"folder": tmp_path, "library": "Sunday"}):
        await reports(link, "warning", 'in the library "Sunday"')


async def test_a_folder_that_is_away_stops_only_the_linked_slide(pro, link, tmp_path):
    link.set(live=slide())
    async with running(link, pro, slide={"folder": tmp_path / "share/verses"}):
        await reports(link, "warning", "Cannot write")
        assert pro.showing() and not pro.slide_layer
        (tmp_path / "share").mkdir()
        await eventually(lambda: pro.slide_layer)
        await reports(link, "ready")


@pytest.mark.parametrize("answer", [{"status": 500}, {"status": 400}, {"text": "[]"}, {"text": "null"}])
async def test_a_reading_that_fails_does_not_keep_the_verse_off(pro, link, answer):
    usual = pro.answer
    readings = ("/v1/look/current", "/v1/presentation/slide_index")
    pro.answer = lambda request, body: (
        web.Response(**answer) if request.path in readings else usual(request, body)
    )
    link.set(live=slide())
    async with running(link, pro, hold_during=["Song*"]):
        await pro.checked_twice()
        assert (pro.showing(), link.health.state) == ({"VerseCue": WEPT}, "ready")
