import json

import pytest

from tests.support.service import Service
from versecue.engine.bible.reference import Ref
from versecue.engine.commands import COMMANDS, Takes, command_from_text, parse_command
from versecue.engine.detection.written import parse_reference
from versecue.engine.events import Clear
from versecue.engine.problems import Problem
from versecue.engine.settings import DetectionSettings, DisplaySettings


def test_verse_steps_cross_chapters_but_not_books(service):
    service.press("goto", "Malachi 3:18")
    for name in ("next_verse", "prev_chapter", "next_chapter", "next_chapter", "prev_verse"):
        service.press(name)
    assert service.shown == ["Mal.3.18", "Mal.4.1", "Mal.3.1", "Mal.4.1", "Mal.3.18"]


def test_a_range_says_where_we_are(service):
    service.press("goto", "Romans 8:28-30")
    service.press("next_verse")
    assert service.state.live.label == "Romans 8:29 of 28-30"
    assert str(service.state.upcoming.ref) == "Rom.8.30"


def test_pages_turn_and_then_the_verse(service):
    service.press("goto", "Esther 8:9")
    for page in range(len(service.state.live.pages)):
        assert (service.live, service.state.live.page) == ("Esth.8.9", page)
        service.press("next_page")
    assert service.live == "Esth.8.10"


def test_the_preview_feeds_the_screen_and_the_playlist(service):
    service.press("preview", "John 3:16")
    for name in ("add_to_queue", "add_to_queue", "bible_next", "add_to_queue"):
        service.press(name)
    assert [str(each) for each in service.state.playlist] == ["John.3.16", "John.3.17"]
    assert service.live is None
    for name in ("prev", "next", "next", "prev", "send_to_live"):
        service.press(name)
    assert service.shown == ["John.3.16", "John.3.17", "John.3.16", "John.3.17"]


def test_in_assist_mode_the_operator_takes_or_dismisses(service):
    service.press("mode")
    service.say("Turn to John 3:16.", "And then we will see Romans 5:8.")
    assert (service.live, service.queue) == (None, ["Rom.5.8", "John.3.16"])
    service.press("take", 2)
    service.press("dismiss")
    service.say("Romans 5:8.")
    assert (service.live, service.queue) == ("John.3.16", [])


def test_only_show_ends_a_hide(service):
    service.say("John 3:16.")
    service.press("hide")
    assert isinstance(service.events[-1], Clear)
    service.say("Romans 5:8.")
    assert service.live is None
    service.press("show")
    assert service.shown == ["John.3.16", "Rom.5.8"]


def test_nothing_is_heard_while_listening_is_off(service):
    service.press("listen", "off")
    service.say("John 3:16.")
    assert service.events == []


def test_reset_forgets_the_service_but_not_the_settings_or_playlist(service):
    service.pipeline.use_notes([parse_reference("Psalm 23")], 0)
    service.press("confidence", 0.7)
    service.say("John 3:16.")
    for name in ("clear", "hold", "reset", "undo"):
        service.press(name)
    service.say("Verse ten.")
    assert (service.live, service.state.hold, service.state.threshold) == (None, False, 0.7)
    assert len(service.state.playlist) == 1
    service.say("John 3:16.")
    assert service.live == "John.3.16"


@pytest.mark.parametrize(
    ("name", "value"),
    [("goto", "John 3:99"), ("take", 4), ("translation", "NIV"), ("confidence", float("nan")), ("hold", 2),
     ("clear", 1), ("confidence", "0.5"), ("confidence", True), ("mode", "manual"), ("launch", None)],
)  # fmt: skip
def test_a_refused_command_changes_nothing(service, name, value):
    service.press("goto", "John 3:16")
    before = service.state
    with pytest.raises(Problem):
        service.press(name, value)
    assert service.state == before


def test_text_values_become_typed_ones():
    assert command_from_text("confidence_step", "-0.05") == parse_command("confidence_step", -0.05)
    assert command_from_text("on_air", "OFF").value is False
    assert command_from_text("take", "2").value == 2


def test_a_reload_leaves_what_the_operator_set(service):
    service.press("confidence", 0.6)
    service.pipeline.configure(DetectionSettings(), DisplaySettings(translation="nheb"), 0)
    assert (service.state.threshold, service.state.translation) == (0.6, "NHEB")


def test_a_verse_that_the_translation_lacks_falls_back_labelled(library, concordance):
    service = Service(library, concordance, translation="NHEB")
    lacking = Ref.at(list(library.get("NHEB").texts).index(""))
    service.press("goto", str(lacking))
    assert service.state.live.caption == f"{lacking.label} (KJV; not in NHEB)"


def test_a_saved_service_comes_back_whole_and_without_the_speakers_words(service, library, concordance):
    service.press("goto", "Esther 8:9-10")
    for name in ("next_page", "bible_next", "add_to_queue", "mode"):
        service.press(name)
    service.say("Poor Margaret asked for Psalm 46:10.")
    saved = json.dumps(service.pipeline.save(service.t))
    again = Service(library, concordance)
    again.pipeline.restore(json.loads(saved), 0)
    assert "margaret" not in saved.lower()
    assert (again.state.live, again.queue) == (service.state.live, ["Ps.46.10"])
    assert (again.state.playlist, again.state.mode) == (service.state.playlist, "assist")


def test_the_manual_lists_every_command(request):
    manual = (request.config.rootpath / "docs" / "commands.md").read_text("utf-8")
    for name, spec in COMMANDS.items():
        value = "" if spec.takes is Takes.NOTHING else spec.takes.value
        assert f"| `{name}` | {value} | {spec.effect} |" in manual


def test_a_taken_suggestion_keeps_its_range(service):
    service.press("mode", "assist")
    service.say("Romans 8:28 to 30.")
    service.press("take")
    assert service.state.live.label == "Romans 8:28 of 28-30"


@pytest.mark.parametrize(("idle_s", "live"), [(0, "Rom.8.10"), (3600, None)])
def test_the_open_passage_is_restored_with_its_age(service, library, concordance, idle_s, live):
    service.say("Turn to Romans 8:1.", "I can do all things through Christ which strengtheneth me.")
    service.wait(idle_s)
    again = Service(library, concordance)
    again.pipeline.restore(service.pipeline.save(service.t), 0)
    again.say("Look at verse 10.")
    assert again.live == live
