import json
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versecue.engine.problems import Problem
from versecue.engine.transcripts import LIMIT_MB, hear_transcript, is_transcript

SAID = "turn with me to John 3:16 for God so loved the world"
SRT = """1
00:00:01,000 --> 00:00:04,000
turn with me
to John 3:16

2
00:00:05,000 --> 00:00:08,000
for God so loved the world
"""
VTT = """WEBVTT - Sunday
Kind: captions

STYLE
::cue { color: white }

opening
00:01.000 --> 00:04.000 align:start
<v Pastor Mark>turn&nbsp;with <i>me</i> to John 3:16</v>

NOTE check Romans 8:28
at 00:05

00:05.000 --> 00:08.000
&gt;&gt; for God [Laughter] so loved (applause) the world
"""
YOUTUBE = """WEBVTT

00:00:01.000 --> 00:00:03.990 align:start position:0%
\x20
turn<00:00:01.500><c> with</c><00:00:02.000><c> me to John 3:16</c>

00:00:03.990 --> 00:00:04.000 align:start position:0%
turn with me to John 3:16
\x20

00:00:04.000 --> 00:00:05.990 align:start position:0%
turn with me to John 3:16
for<00:00:04.500><c> God so</c>

00:00:05.990 --> 00:00:06.000 align:start position:0%
for God so
\x20

00:00:06.000 --> 00:00:08.000 align:start position:0%
for God so
loved the world
"""


@pytest.fixture
def hear(tmp_path):
    def hear(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return list(hear_transcript(tmp_path / name))

    return hear


def whisper(*texts):
    segments = [{"start": 1 + 4 * n, "end": 4 + 4 * n, "text": text} for n, text in enumerate(texts)]
    return json.dumps({"segments": segments})


def words(steps, sung=None):
    return " ".join(step.settled[0] for step in steps if sung in (None, step.music))


def test_words_arrive_evenly_and_pause_only_at_a_gap(hear):
    segments = [(0, 1, "a b"), (1.1, 2, "c"), (2.4, 4.4, "d e"), (3, 4, "f")]
    text = json.dumps({"segments": [dict(zip(("start", "end", "text"), s, strict=True)) for s in segments]})
    steps = hear("a.json", text)
    assert [step.t for step in steps] == pytest.approx([0.5, 1, 2, 3.4, 4.4, 4.4])
    assert [step.settled[0] for step in steps if step.pause] == ["c", "f"]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.srt", SRT, "utf-8-sig"),
        ("a.SRT", SRT.replace("\n", "\r\n"), "utf-16"),
        ("a.srt", SRT.replace("\n", "\n\n"), "utf-8"),
        ("a.srt", SRT.replace("\n\n", "\n"), "utf-8"),
        (
            "a.srt",
            SRT.replace("turn", r"{\an8}<font color='red'>JOHN: turn").replace("for", "- for"),
            "utf-8",
        ),
        ("a.srt.txt", SRT, "utf-8"),
        ("a.vtt", VTT, "utf-8"),
        ("a.txt", f"[00:01.000 --> 00:04.000]  {SAID[:25]}\n[00:05.000 --> 00:08.000] {SAID[25:]}", "utf-8"),
        ("a.json", whisper("[SPEAKER_00]: " + SAID[:25], "Speaker 2:" + SAID[25:]), "utf-16"),
    ],
)
def test_every_timed_form_is_heard_alike(hear, name, text, encoding):
    clean = hear("clean.json", whisper(SAID[:25], SAID[25:]))
    assert words(clean) == SAID
    assert hear(name, text, encoding) == clean


def test_rolling_captions_say_each_word_once(hear):
    assert words(hear("a.vtt", YOUTUBE)) == SAID


@pytest.mark.parametrize(("tag", "between"), [("", " "), ("PASTOR: ", "\n")])
def test_rolling_captions_may_have_joined_lines_or_a_tag_on_every_cue(hear, tag, between):
    shown = pairwise(["", "turn with me", "to John 3:16", "for God so", "loved the world"])
    cues = (
        f"00:00:0{n},000 --> 00:00:0{n},900\n{tag}{between.join(lines).strip()}\n\n"
        for n, lines in enumerate(shown)
    )
    assert words(hear("a.srt", "".join(cues))) == SAID


@pytest.mark.parametrize(
    "opening",
    [
        "{0}:16 ",
        "({0}:16) ",
        "00:0{0}:16 Mark: ",
        "[00:0{0}:16 - 00:0{0}:19] ",
        "[{0}.16s -> {0}.90s] ",
        "0:0{0}:16.000,0:0{0}:19.000\n",
        "00:0{0}:16:00 - 00:0{0}:19:12\nSpeaker 1\n",
        "Speaker {0}\n",
        "James (0{0}:16): ",
        "**Pastor John:** ",
    ],
)
def test_what_a_tool_puts_before_each_line_is_not_heard(hear, opening):
    lines = ["turn with me to John", "3:16 for God so loved the world"]
    text = "\n".join(opening.format(n * 3) + line for n, line in enumerate(lines))
    assert words(hear("a.txt", text)) == SAID


def test_a_line_that_was_said_twice_is_heard_twice(hear):
    cues = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nnext verse\n\n" for n in (1, 2))
    assert words(hear("a.srt", cues)) == "next verse next verse"


def test_a_number_that_was_said_is_not_taken_for_a_cue_number(hear):
    assert words(hear("a.srt", SRT.replace("3:16", "chapter\n2"))).startswith(
        "turn with me to John chapter 2 for"
    )


@pytest.mark.parametrize("width", [1, 12, 30, 1000])
def test_plain_text_is_the_same_however_it_is_wrapped(hear, width):
    text = f"Now {SAID}. ♪ Amazing grace, how sweet the sound ♪ Please [clears throat] be seated."
    steps = hear("a.txt", textwrap.fill(text, width, break_long_words=False))
    assert steps == hear("b.txt", text)
    assert words(steps, sung=True) == "Amazing grace, how sweet the sound"
    assert steps[-1].t == pytest.approx(len(steps) * 0.4)
    assert [step.pause for step in steps].index(True) == len(steps) - 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Mark: 3 things matter\nPastor James: 2 of them", "3 things matter 2 of them"),
        (
            "Reader: hear this from\nRomans: chapter 8\nJohn 3: 16",
            "hear this from Romans: chapter 8 John 3: 16",
        ),
        ("0:00\nturn to John\n0:03\nthree\n1:00:05\nsixteen", "turn to John three sixteen"),
        ("00:00:01 turn to John\n3:16 now\n00:00:05 and read", "turn to John 3:16 now and read"),
        ("[00:00:04] as it says (John 3:16)", "as it says (John 3:16)"),
    ],
)
def test_speakers_and_times_are_not_speech(hear, text, said):
    assert words(hear("a.txt", text)) == said


def test_sung_lines_are_music_and_a_stray_tag_is_not(hear):
    steps = hear(
        "a.json", whisper("♪ a b ♪", "c [Music] d", "[Music]", "e", "(choir singing) f", "[Music] g")
    )
    assert (words(steps, sung=True), words(steps, sung=False)) == ("a b f g", "c d e")
    assert words(hear("a.txt", f"{SAID} [Music] {SAID}"), sung=True) == ""


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("a.srt", SRT.replace("00:00:05,000", "00:00:xx,000"), "line 7"),
        ("a.srt", SRT.replace("05,000 -->", "05,000 ->"), "line 7"),
        ("a.srt", SRT.replace("00:00:08,000", "00:00:02,000"), "line 7: the caption ends before"),
        ("a.srt", SRT.replace("00:00:05,000 --> 00:00:08,000\n", ""), "line 7"),
        ("a.vtt", VTT.replace("00:08.000", "00:78.000"), "line 14"),
        ("a.srt", SAID, "no timed captions"),
        ("a.json", '{"segments": [\n{"start": 0,\n', "line 3"),
        ("a.json", '{"segments": [\n{"start":0,"end":1,"text":""},\n{"start":"x"}]}', "line 3: segment 2"),
        ("a.json", '{"segments": [{"start":0,"end":NaN,"text":""}]}', "line 1: segment 1"),
        ("a.txt", "\n", "is empty"),
        ("a.json", "[]", "segments"),
        ("a.json", "[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(hear, name, text, named):
    with pytest.raises(Problem, match=named):
        hear(name, text)


def test_a_file_past_the_limit_is_refused(hear):
    with pytest.raises(Problem, match=f"larger than {LIMIT_MB} MB"):
        hear("a.txt", "a" * (LIMIT_MB * 2**20 + 1))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*SRT.split("\n"), *YOUTUBE.split("\n"), "♪", "[", "<", "A:", "-->", "{"])),
    st.sampled_from([".txt", ".srt", ".vtt", ".json"]),
)
def test_any_jumble_is_heard_in_order_or_refused(tmp_path_factory, lines, suffix):
    path = tmp_path_factory.getbasetemp() / f"jumble{suffix}"
    path.write_text("\n".join(lines))
    try:
        steps = list(hear_transcript(path))
    except Problem as problem:
        assert path.name in problem.cause
    else:
        assert [step.t for step in steps] == sorted(step.t for step in steps)
        assert all(step.settled[0].split() == [step.settled[0]] for step in steps)


@pytest.mark.parametrize(
    "heading",
    [
        "John  {}:16",
        "John 0:1{}",
        "Mark James\t{}:16",
        "Pastor Mark (0{}:16):",
        "[Luke] 10:0{}:16",
        "Speaker 1  {}:16",
    ],
)
def test_a_turns_heading_is_no_reference(hear, heading):
    text = f"{heading.format(1)}\n{SAID[:25]}\n\n{heading.format(3)}\n{SAID[25:]}"
    assert words(hear("a.txt", text)) == SAID


@pytest.mark.parametrize("text", ["John 1:16\nand\nJohn 3:16\namen", "John  3:16\nand\nMark 4:16"])
def test_references_on_lines_of_their_own_are_no_headings(hear, text):
    assert words(hear("a.txt", text)).split() == text.split()


def test_a_file_with_no_ending_is_known_by_what_it_holds(tmp_path):
    (tmp_path / "words").write_text(SAID)
    (tmp_path / "sound").write_bytes(b"RIFF" + bytes(range(256)))
    assert [is_transcript(tmp_path / name) for name in ("words", "sound", "gone")] == [True, False, False]
