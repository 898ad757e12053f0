"""Settings and Bibles that change under the real process."""

import mmap
import signal
from datetime import datetime, timedelta

import pytest

from tests.support.daemon import Daemon, daemon, versecue
from tests.support.rigs import wait_for

FILES = '[text_files]\nfolder = "out"\n'
ZEFANIA = """<XMLBIBLE biblename="Plain"><BIBLEBOOK bnumber="43"><CHAPTER cnumber="11">
<VERS vnumber="35">Tears streamed down the weary carpenter's cheeks beside Bethany's sealed cave.</VERS>
</CHAPTER></BIBLEBOOK></XMLBIBLE>"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    arguments = ["--input", "none", "--json"]
    with daemon(tmp_path_factory.mktemp("h"), FILES, arguments=arguments) as running:
        yield running


@pytest.fixture
def running(shared):
    (shared.home / "config.toml").unlink(missing_ok=True)
    shared.configure(FILES + "[display]\nopacity = 0.5")
    wait_for(lambda: shared.status()["opacity"] == 0.5)
    shared.configure(FILES)
    wait_for(lambda: shared.status()["opacity"] == 1)
    shared.command("reset")
    shared.command("mode", "auto")
    return shared


def in_place(path, text):
    path.write_text(text)


def by_renaming(path, text):
    path.with_name("draft").write_text(text)
    path.with_name("draft").replace(path)


def with_a_backup(path, text):
    path.rename(path.with_name("config.toml~"))
    path.write_text(text)


def as_a_link(path, text):
    path.with_name("elsewhere").write_text(text)
    path.unlink()
    path.symlink_to("elsewhere")


# Each has a verse of its own, so that what another left on its way to an output is not taken for it.
@pytest.mark.parametrize(
    ("number", "save"), list(enumerate([in_place, by_renaming, with_a_backup, as_a_link], 1))
)
def test_a_saved_change_applies_and_nothing_else_is_disturbed(running, number, save):
    running.command("goto", f"Psalm 23:{number}")
    running.command("mode", "assist")
    verse = running.home / "out" / "verse.txt"
    wait_for(lambda: running.events and running.events[-1].get("ref") == f"Ps.23.{number}")
    events = running.events
    wait_for(lambda: verse.read_text() == events[-1]["text"])
    written = verse.stat().st_mtime_ns
    save(running.home / "config.toml", running.config_text(FILES + "[detection]\nthreshold = 0.6"))
    wait_for(lambda: running.status()["confidence_threshold"] == 0.6)
    assert running.status()["mode"] == "assist"
    assert (verse.stat().st_mtime_ns, running.events) == (written, events)


def test_an_output_comes_and_goes_with_its_table(running):
    running.command("goto", "John 11:35")
    running.configure('[[text_files]]\nfolder = "out"\n[[text_files]]\nfolder = "more"')
    verse = running.home / "more" / "verse.txt"
    wait_for(lambda: verse.exists() and verse.read_text() == "Jesus wept.")
    running.configure(FILES)
    running.reaches("text_files.2", "absent")


def test_sighup_reads_a_change_that_no_watcher_could_see(running):
    running.configure(FILES + "[display]\nopacity = 0.3")
    with (running.home / "config.toml").open("r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        digit = memory.find(b"0.3") + 2
        memory[digit] = ord("3")  # only the first write to a mapped page touches the file's times
        wait_for(lambda: running.status()["opacity"] == 0.3)
        memory[digit] = ord("7")
        running.process.send_signal(signal.SIGHUP)
        wait_for(lambda: running.status()["opacity"] == 0.7)


@pytest.mark.parametrize(
    ("text", "named"),
    [('[text_files]\nfolder = "o', "line 2"), ("[http]\nprot = 1", "http.prot"), ("", "empty")],
)
def test_a_bad_or_half_written_file_is_named_and_the_last_good_settings_stay(running, text, named):
    (running.home / "config.toml").write_text(text)
    wait_for(lambda: named in running.health("settings")["cause"])
    assert running.health("text_files")["state"] == "ready"
    running.configure(FILES)
    running.reaches("settings", "ready")


def test_a_translation_that_is_not_installed_is_named_and_verses_still_show(running):
    running.configure(FILES + '[display]\ntranslation = "NIV"')
    wait_for(lambda: "display.translation" in running.health("settings")["cause"])
    running.command("goto", "John 11:35")
    assert (running.status()["live_ref"], running.status()["translation"]) == ("John.11.35", "KJV")


def test_outside_the_schedule_speech_only_suggests_and_buttons_work(running):
    running.configure(FILES + f'[schedule]\ntimes = ["{datetime.now() + timedelta(3):%a} 09:00-12:00"]')
    wait_for(lambda: running.status()["restraints"])
    running.say("Turn to Romans 8:28.")
    assert (running.status()["live_ref"], running.status()["queue"][0]) == (None, "Rom.8.28")
    running.command("take")
    assert running.status()["live_ref"] == "Rom.8.28"
    running.configure(FILES)
    wait_for(lambda: not running.status()["restraints"])


def test_an_import_joins_and_a_damaged_one_is_named_without_a_restart(running):
    (running.home / "plain.xml").write_text(ZEFANIA)
    assert (
        versecue(running.home, "bible", "add", running.home / "plain.xml", "--name", "PLAIN").returncode == 0
    )
    (running.home / "bibles" / "torn.bible").write_text("{")
    wait_for(lambda: "torn.bible" in running.health("bibles")["cause"], 120)
    running.say("Tears streamed down the weary carpenter's cheeks beside Bethany's sealed cave.")
    assert running.status()["live_ref"] == "John.11.35"


def test_a_bad_file_stops_a_first_start_but_not_a_later_one(tmp_path):
    running = Daemon(tmp_path, "[obs]\nprot = 1")
    done = versecue(tmp_path, "run", "--input", "none")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "Did you mean obs.port?" in done.stderr
    running.configure("[detection]\nthreshold = 0.6")
    try:
        running.start()
        running.stop(signal.SIGKILL)
        (tmp_path / "config.toml").write_text("[obs]\nprot = 1")
        running.start()
        assert running.status()["confidence_threshold"] == 0.6
        assert "obs.prot" in running.health("settings")["cause"]
    finally:
        running.stop()
