import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from tests.support import bibles
from tests.support.daemon import daemon
from versecue.daemon import bible_download
from versecue.daemon.cli.bible import app
from versecue.engine.problems import Problem

WEPT = {("John", 11, 35): "Jesus wept bitterly."}
CRIED = {("John", 11, 35): "Jesus cried."}


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("VERSECUE_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "bibles"


@pytest.fixture
def bible(shelf):
    return lambda *words: CliRunner().invoke(app, ["bible", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def add(bible, tmp_path):
    return lambda verses, *options: bible("add", bibles.beblia(verses, tmp_path / "in.xml"), *options).stdout


@pytest.fixture
def text_in(bible):
    return lambda name: json.loads(bible("show", "John 11:35", "--translation", name, "--json").stdout)[
        "text"
    ]


class Files(SimpleHTTPRequestHandler):
    def send_header(self, keyword, value):
        lengths = {"/short.xml": "99999", "/huge.xml": str(2**40)}
        super().send_header(keyword, lengths.get(self.path, value) if keyword == "Content-Length" else value)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_add_list_show_and_remove(bible, add):
    said = add(WEPT)
    assert "Added SPB" in said and "1 book, 1 verse" in said and "John (1 of 879 verses)" in said
    listed = map(json.loads, bible("list", "--json").stdout.splitlines())
    assert [(each["name"], each["verses"]) for each in listed] == [
        ("KJV", 31102),
        ("NHEB", 31096),
        ("SPB", 1),
    ]
    shown = bible("show", "John", "11:35-36", "--translation", "spb").stdout.splitlines()
    assert shown[0] == "John 11:35 (SPB)  Jesus wept bitterly."
    assert shown[1].startswith("John 11:36 (KJV; not in SPB)  Then said the Jews")
    assert bible("remove", "spb").stdout == "Removed SPB.\n"
    assert "SPB" not in bible("list").stdout


def test_the_very_next_command_can_use_an_import(add, shelf, monkeypatch):
    monkeypatch.setattr("versecue.daemon.cli.bible.PICK_UP_PATIENCE_S", 240)
    with daemon(shelf.parent) as running:
        add(WEPT)
        running.command("translation", "SPB")
        assert running.status()["translation"] == "SPB"


def test_show_prints_the_promised_json(bible):
    shown = json.loads(bible("show", "John.11.35", "--json").stdout)
    assert shown == {"ref": "John.11.35", "text": "Jesus wept.", "translation": "KJV"}


def test_a_clash_of_default_names_keeps_both(add, text_in):
    add(WEPT)
    assert "Added as SPB-2" in add(CRIED)
    assert "SPB-2 is already installed" in add(CRIED)
    assert (text_in("SPB"), text_in("SPB-2")) == ("Jesus wept bitterly.", "Jesus cried.")


def test_a_chosen_name_is_overwritten_only_on_request(add, text_in):
    add(WEPT, "--name", "Ours")
    with pytest.raises(Problem, match="--replace"):
        add(CRIED, "--name", "OURS")
    assert text_in("ours") == "Jesus wept bitterly."
    add(CRIED, "--name", "OURS", "--replace")
    assert text_in("ours") == "Jesus cried."


def test_books_added_one_at_a_time_make_one_bible(add):
    add(WEPT)
    assert "Added to SPB, which now has 2 books" in add({("Jude", 1, 2): "Mercy to you."})


def test_the_built_in_bibles_cannot_be_lost(bible, add):
    for attempt in lambda: add(WEPT, "--name", "kjv", "--replace"), lambda: bible("remove", "KJV"):
        with pytest.raises(Problem, match="built in"):
            attempt()


def test_any_name_stays_inside_the_folder_and_apart_from_others(add, text_in, shelf):
    add(WEPT, "--name", "../<b>")
    add(CRIED, "--name", "../[b]")
    assert len(list(shelf.glob("*.bible"))) == 2
    assert (text_in("../<b>"), text_in("../[b]")) == ("Jesus wept bitterly.", "Jesus cried.")


def test_removal_goes_by_the_name_and_not_by_anothers_file(add, bible, text_in):
    add(WEPT, "--name", "Our Bible")
    add(CRIED, "--name", "Our_Bible")
    bible("remove", "Our_Bible")
    assert text_in("Our Bible") == "Jesus wept bitterly."


def test_a_book_that_may_be_cut_short_and_a_missing_one_are_named(bible, library, tmp_path):
    openings = {at: text for at, text in bibles.verses_of(library.get("NHEB")).items() if at[1:] == (1, 1)}
    del openings["Ruth", 1, 1]
    said = bible("add", bibles.usfm(openings, tmp_path / "usfm")).stdout
    assert "all but Ruth\n" in said and "The text stops at 1 Chronicles 1:1, " in said


def test_a_refused_import_leaves_the_installed_one_alone(bible, add, shelf, tmp_path):
    add(WEPT)
    before = {path: path.read_bytes() for path in shelf.iterdir()}
    (tmp_path / "cut.xml").write_text((tmp_path / "in.xml").read_text()[:-20])
    with pytest.raises(Problem, match="cut short"):
        bible("add", tmp_path / "cut.xml", "--name", "SPB", "--replace")
    assert {path: path.read_bytes() for path in shelf.iterdir()} == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: b"[]\n", "damaged"),
        (lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer VerseCue"),
    ],
)
def test_a_damaged_bible_is_named_and_can_be_removed(bible, add, shelf, spoil, cause):
    add(WEPT)
    add(CRIED, "--name", "Sound")
    path = shelf / "spb.bible"
    path.write_bytes(spoil(path.read_bytes()))
    listed = bible("list")
    assert "Sound" in listed.stdout and "SPB" not in listed.stdout and cause in listed.stderr
    bible("remove", "SPB")
    assert not path.exists()


def test_an_ebible_id_fetches_its_zip(bible, site, tmp_path, monkeypatch):
    folder = bibles.usfm(WEPT, tmp_path / "usfm")
    (folder / "copr.htm").write_text(
        "<!DOCTYPE html><html><head><title>Berean Standard Bible</title></head>"
        "<body><h1>Berean</h1><p><a href='x'>Public Domain</a><br/>Language: English</p></body></html>"
    )
    bibles.zipped(folder, tmp_path / "engbsb_usfm.zip")
    monkeypatch.setattr(bible_download, "EBIBLE", site)
    bible("add", "ebible:engbsb")
    listed = json.loads(bible("list", "--json").stdout.splitlines()[-1])
    facts = [listed[key] for key in ("name", "title", "language", "copyright")]
    assert facts == ["BSB", "Berean Standard Bible", "en", "Public Domain"]
    with pytest.raises(Problem, match=r"answered 404.*Find the Bible's id"):
        bible("add", "ebible:nosuch")


@pytest.mark.parametrize(("name", "cause"), [("short.xml", "cut short"), ("huge.xml", "larger than")])
def test_a_bad_download_is_refused(bible, site, tmp_path, name, cause):
    bibles.beblia(WEPT, tmp_path / name)
    with pytest.raises(Problem, match=cause):
        bible("add", f"{site}/{name}")
