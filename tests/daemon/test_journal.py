import threading
from datetime import date, timedelta

import pytest

from tests.support.link import eventually
from versecue.daemon.hub import Hub
from versecue.daemon.journal import checkpoints, history, lines, read_journal, writer
from versecue.daemon.journal.history import History
from versecue.daemon.journal.recorder import Recorder
from versecue.daemon.settings import parse_settings
from versecue.engine.commands import Command
from versecue.engine.pipeline import Pipeline


def entry(day, number=0):
    return {"v": 1, "at": f"{day}T10:00:00+00:00", "event": "live", "number": number}


def numbers(folder):
    return [each.fields["number"] for each in read_journal(folder)]


def test_a_line_torn_anywhere_costs_only_itself(tmp_path):
    path = History(tmp_path, 9).append(entry("2026-03-01", 1))
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        path.write_bytes(whole + whole[:length])
        History(tmp_path, 9).append(entry("2026-03-01", 2))
        assert numbers(tmp_path) == [1, 2]


@pytest.mark.parametrize(
    "line",
    [
        b"\0" * 99,
        b"\xff",
        b"[]",
        b"7",
        b'{"v":1}',
        b'{"v":1,"at":3}',
        b'{"v":2,"at":"2026-03-01","event":"x"}',
    ],
)
def test_damaged_and_foreign_lines_are_left_out(tmp_path, line):
    path = History(tmp_path, 9).append(entry("2026-03-01", 1))
    path.write_bytes(line + b"\n" + path.read_bytes())
    assert numbers(tmp_path) == [1]


def test_files_turn_over_by_size_and_keep_their_order_when_the_clock_goes_back(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MAX_FILE_BYTES", 100)
    book = History(tmp_path, 9)
    for number, day in enumerate(["2026-03-02"] * 3 + ["2026-03-01"]):
        book.append(entry(day, number))
    assert numbers(tmp_path) == [0, 1, 2, 3]
    assert len(list(tmp_path.iterdir())) == 3


def test_old_days_are_deleted(tmp_path):
    book = History(tmp_path, keep_days=3)
    for number in range(8):
        book.append(entry(date(2026, 3, 1) + timedelta(number), number))
    assert numbers(tmp_path) == [4, 5, 6, 7]


def test_a_leap_of_the_clock_deletes_nothing(tmp_path):
    book = History(tmp_path, keep_days=3)
    for number, day in enumerate(["2026-03-01", "2099-01-01", "1970-01-01", "2026-03-02"]):
        book.append(entry(day, number))
    assert numbers(tmp_path) == [0, 1, 2, 3]


def test_checkpoints_stay_small_and_the_last_is_always_found(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_FILE_BYTES", 200)
    for number in range(50):
        checkpoints.append_checkpoint(tmp_path, lines.stamp({"number": number}))
        assert checkpoints.last_checkpoint(tmp_path).fields == {"number": number}
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 600


async def test_a_stalled_disk_holds_up_one_reply_and_no_other_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "STALLED_S", 0.05)
    moving = threading.Event()

    class StalledHistory(History):
        def append(self, record):
            moving.wait()
            return super().append(record)

    pen = writer.Writer(tmp_path, StalledHistory(tmp_path, 9))
    pen.add_entry(entry("2026-03-01", 0))
    await pen.caught_up()
    await eventually(lambda: "stalled" in pen.health.cause)
    pen.add_entry(entry("2026-03-01", 1))
    with pytest.raises(StopIteration):  # it ends without once waiting
        pen.caught_up().send(None)
    moving.set()
    await eventually(lambda: numbers(tmp_path) == [0, 1] and pen.health.state == "ready")
    pen.close()


@pytest.fixture
def resume(tmp_path, library):
    """Each call stops the daemon before, and starts one with these settings."""
    recorders = []

    def start(config=""):
        if recorders:
            recorders.pop().stop()
        settings = parse_settings(config, tmp_path / "config.toml")
        hub = Hub(Pipeline(library, settings.detection, settings.display))
        recorders.append(Recorder(hub, tmp_path, settings))
        recorders[0].start()
        return hub

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "STALLED_S", 60)  # a busy test machine is not a stalled disk
        yield start
        recorders.pop().stop()


def test_a_setting_edited_while_stopped_beats_the_saved_value(resume):
    hub = resume("[detection]\nthreshold = 0.7")
    for command in Command("confidence", 0.5), Command("mode", "assist"), Command("goto", "John 3:16"):
        hub.command(command)
    assert resume("[detection]\nthreshold = 0.7").state.threshold == 0.5
    state = resume("[detection]\nthreshold = 0.9").state
    assert (state.threshold, state.mode, str(state.live.ref)) == (0.9, "assist", "John.3.16")


async def test_after_a_long_stop_the_screen_is_clear_but_the_mode_stays(resume, tmp_path):
    hub = resume()
    for command in Command("mode", "assist"), Command("goto", "John 3:16"), Command("hold", True):
        hub.command(command)
    hub = resume("[schedule]\nresume_within_s = 0")
    assert (hub.state.live, hub.state.hold, hub.state.mode) == (None, False, "assist")
    await hub.recorded()
    assert [each.event for each in read_journal(tmp_path)] == ["start", "live", "stop", "reset", "start"]


def test_only_a_long_stop_ends_deafness_and_a_hide(resume):
    hub = resume()
    for command in Command("listen", False), Command("hide"):
        hub.command(command)
    state = resume().state
    assert (state.listening, state.on_air) == (False, False)
    state = resume("[schedule]\nresume_within_s = 0").state
    assert (state.listening, state.on_air) == (True, True)


@pytest.mark.parametrize("fields", [{}, {"pipeline": 3, "detection": {}, "display": {}}, {"detection": []}])
def test_a_checkpoint_that_makes_no_sense_gives_a_fresh_start(resume, tmp_path, fields):
    checkpoints.append_checkpoint(tmp_path, lines.stamp(fields))
    state = resume("[detection]\nthreshold = 0.7").state
    assert (state.live, state.threshold) == (None, 0.7)


@pytest.mark.parametrize("asked", [False, True])
async def test_words_are_stored_only_when_asked_for(resume, tmp_path, asked):
    hub = resume(f"[journal]\ntranscript = {str(asked).lower()}")
    hub.command(Command("mode", "assist"))
    hub.caption("We pray for Gwendolyn with Psalm 23 verse 4 for Gwendolyn.")
    hub.command(Command("take", 1))
    hub.caption("And Gwendolyn loves John 3:16 says Gwendolyn.")
    await hub.recorded()
    stored = "".join(path.read_text() for path in tmp_path.iterdir())
    assert "Ps.23.4" in stored
    assert ("gwendolyn" in stored.lower()) == asked


def test_a_fader_does_not_swamp_the_journal_and_its_last_value_stands(resume, tmp_path):
    hub = resume()
    saves = []
    save = hub.pipeline.save
    hub.pipeline.save = lambda t: saves.append(t) or save(t)
    for step in range(2001):
        hub.command(Command("confidence", step / 4000))
    assert len(saves) <= 1 + hub.now() * 20
    assert resume().state.threshold == 0.5
