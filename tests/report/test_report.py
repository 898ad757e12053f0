import csv
import json
from datetime import datetime, timedelta
from io import StringIO
from itertools import pairwise

import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from tests.support.daemon import daemon
from versecue.daemon.cli.report import app
from versecue.daemon.report.chapters import chapters
from versecue.daemon.report.formats import Format
from versecue.daemon.report.printing import print_recording
from versecue.daemon.report.service import recorded_service
from versecue.daemon.report.writers import WRITERS
from versecue.engine.bible.reference import Ref
from versecue.engine.events import Clear, Live, event_json
from versecue.engine.problems import Problem


def live(t, osis, text="Words.", translation="KJV"):
    return Live(t, Ref.from_osis(osis), text, translation, "direct", "spoken")


SERMON = [
    live(65, "Rom.8.28", "And we know"),
    live(70, "Rom.8.28", "And we know"),
    live(80, "Rom.8.29"),
    Clear(140, "unused"),
    live(600, "John.3.16"),
    live(604, "1John.4.8"),
    live(3700, "Ps.23.1"),
    Clear(3760, "unused"),
]


def written(format, events=SERMON, length_s=3760):
    return WRITERS[format](recorded_service("sermon.mp3", events, length_s))


@pytest.fixture
def journal(tmp_path, monkeypatch):
    monkeypatch.setenv("VERSECUE_HOME", str(tmp_path))
    (tmp_path / "journal").mkdir()

    def record(began, events, opening="reset"):
        start = datetime.fromisoformat(f"{began}+02:00")
        with (tmp_path / "journal" / "000001-2026-04-05.jsonl").open("a") as file:
            for fields in [{"event": opening, "t": 0}, *map(event_json, events)]:
                at = start + timedelta(seconds=fields.pop("t"))
                print(json.dumps({"v": 1, "at": at.isoformat(), **fields}), file=file)

    return record


def report(*words):
    return CliRunner().invoke(app, list(words), catch_exceptions=False).stdout


def test_the_table_has_each_verse_once_at_its_time_of_day(journal):
    journal("2026-04-05T10:00", SERMON)
    title, _, _, *rows = report().splitlines()
    assert title == "Sunday 5 April 2026, 10:00"
    assert rows[0].split() == ["10:01:05", "Romans", "8:28", "KJV", "direct", "And", "we", "know"]
    assert [row[:8] for row in rows] == ["10:01:05", "10:01:20", "10:10:00", "10:10:04", "11:01:40"]


@pytest.mark.parametrize("format", [Format.SRT, Format.YOUTUBE])
def test_a_recording_gives_the_same_as_the_live_service(journal, format, capsys):
    journal("2026-04-05T10:00", SERMON)
    print_recording("sermon.mp3", SERMON, 3760, format)
    assert capsys.readouterr().out == report("--format", format)


def test_it_reads_what_the_real_daemon_wrote(tmp_path, monkeypatch):
    with daemon(tmp_path) as running:
        running.command("goto", "John 11:35")
        running.command("reset")
        running.command("goto", "Jude 2")
        running.command("next_verse")
    monkeypatch.setenv("VERSECUE_HOME", str(tmp_path))
    for service, refs in ("1", ["Jude.1.2", "Jude.1.3"]), ("2", ["John.11.35"]):
        assert [
            row["ref"] for row in csv.DictReader(StringIO(report("-f", "csv", "--service", service)))
        ] == refs


def test_a_return_to_the_same_verse_is_not_a_new_chapter():
    events = [live(20, "John.3.16"), live(400, "John.3.16", translation="NHEB"), live(800, "Gen.1.1")]
    assert written(Format.YOUTUBE, events) == "00:00 Start\n00:20 John 3:16\n13:20 Genesis 1:1\n"


def test_a_service_is_chosen_by_number_or_date(journal):
    journal("2026-03-29T10:00", [live(1, "Gen.1.1")])
    journal("2026-04-05T09:00", [live(1, "Exod.1.1")])
    journal("2026-04-05T10:30", [])
    journal("2026-04-05T11:00", [live(1, "Lev.1.1")])
    assert [line.split()[-2] for line in report("--list").splitlines()] == ["Leviticus", "Exodus", "Genesis"]
    assert "Leviticus" in report() and "Exodus" in report("--service", "2")
    assert "Genesis" in report("--service", "2026-03-29")
    refusals = {
        "2026-04-05": r"--service 2 \(09:00\)",
        "2026-01-01": "No verse",
        "4": "no service",
        "x": "neither",
    }
    for which, cause in refusals.items():
        with pytest.raises(Problem, match=cause):
            report("--service", which)


def test_a_restart_does_not_part_a_service_but_a_long_lull_does(journal):
    journal("2026-04-05T10:00", [live(1, "Gen.1.1")])
    journal("2026-04-05T10:05", [live(1, "Exod.1.1")], opening="start")
    journal("2026-04-05T18:00", [live(1, "Lev.1.1")], opening="start")
    assert [line.split()[4] for line in report("--list").splitlines()] == ["1", "2"]


def test_with_an_empty_journal_it_says_so(journal):
    with pytest.raises(Problem, match="No verse has been shown yet"):
        report()


def test_times_can_count_from_the_start_of_the_video(journal):
    journal("2026-04-05T10:00", SERMON)
    assert report("-f", "srt", "--start", "10:09:30").startswith(
        "1\n00:00:30,000 --> 00:00:34,000\nJohn 3:16"
    )
    with pytest.raises(Problem, match="No verse was shown after"):
        report("--start", "12:00")


def test_a_csv_file_opens_in_excel_and_holds_no_formula(journal, tmp_path):
    journal("2026-04-05T10:00", [live(1, "Gen.1.1", '=1+1, "é";@A1', "-X")])
    report("--format", "CSV", "--output", str(tmp_path / "out.csv"))
    text = (tmp_path / "out.csv").read_text("utf-8")
    (row,) = csv.DictReader(StringIO(text))
    assert text.startswith("\ufeff")
    assert (row["ref"], row["translation"], row["text"]) == ("Gen.1.1", "'-X", "'=1+1, \"é\";'@A1")


def test_markup_stays_text_in_markdown():
    row = written(Format.MARKDOWN, [live(1, "Gen.1.1", "a | <b>*c*")]).splitlines()[-1]
    assert row == r"| 0:00:01 | Genesis 1:1 | KJV | a \| \<b\>\*c\* |"


def test_ffmpeg_reads_the_subtitles(tmp_path):
    (tmp_path / "out.srt").write_text(
        written(Format.SRT, [*SERMON, live(3770, "Gen.1.1", "<i>a --> b")], 3780), "utf-8"
    )
    with av.open(tmp_path / "out.srt") as container:
        cues = [
            (packet.pts, packet.duration, bytes(packet).decode())
            for packet in container.demux()
            if packet.size
        ]
    assert cues[0] == (65_000, 15_000, "Romans 8:28 (KJV)\nAnd we know")
    assert len(cues) == 6 and "<i>" not in cues[-1][2]


def test_chapters_are_readings():
    assert written(Format.YOUTUBE).splitlines() == [
        "00:00 Start",
        "01:05 Romans 8:28-29",
        "10:00 John 3:16; 1 John 4:8",
        "1:01:40 Psalm 23:1",
    ]


def test_one_reading_alone_is_divided_by_verse_and_too_few_chapters_are_pointed_out(capsys):
    reading = [live(20 * verse, f"Ps.23.{verse}") for verse in (1, 2)]
    assert written(Format.YOUTUBE, reading, 60) == "00:00 Start\n00:20 Psalm 23:1\n00:40 Psalm 23:2\n"
    print_recording("short.mp3", reading[:1], 60, Format.YOUTUBE)
    assert "3 or more" in capsys.readouterr().err


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 200), st.integers(0, 5))))
def test_chapters_start_at_zero_and_last_ten_seconds(shown):
    events = [live(t, str(Ref.at(index))) for t, index in sorted(shown)]
    starts = [chapter.start_s for chapter in chapters(recorded_service("any", events, 200))]
    assert starts[0] == 0 and all(b - a >= 10 for a, b in pairwise([*starts, 200]))
