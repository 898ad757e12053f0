"""What a transcript holds besides speech: styling, speakers' names, sounds, and marks of singing."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import chain

Word = tuple[str, bool]  # and whether it is sung

SUNG_LINE_WORDS = 16  # how far a mark of singing reaches in untimed text
SUNG_STANZA_WORDS = 60  # and how far, when a second note closes it

_STYLING = re.compile(
    r"</?[A-Za-z][^<>]{0,200}>|<\d[\d:.]{4,12}>|\{\\[^{}]{0,200}\}|\*\*|[\u200b-\u200f\ufeff]"
)
_BREAK = re.compile(r"<br ?/?>|\\N", re.IGNORECASE)
_TURN = re.compile(
    r">>+|^[ \t]*[-–—][ \t]|[\[(]\d+(?::\d\d){2}[.,\d]*[\])]|\[\d+:\d\d[.,\d]*\]|\(\d+:\d\d\)(?=:)",
    re.MULTILINE,
)
_ROLE = r"speaker|pastor|preacher|reader|rev(?:erend)?\.?|minister|priest|leader|congregation|narrator"
_NAME = r"[A-Z][\w.'’-]{0,20}"
_ROLE_TAG = re.compile(
    rf"^[ \t]*(?:(?i:{_ROLE})(?:[ _]?\d+|(?: {_NAME}){{0,3}})[ \t]*:|\[(?i:speaker)[^\]]{{0,20}}\]:?"
    r"|(?i:speaker)[ _]\d+[ \t]*$)",
    re.MULTILINE,
)
# "Romans: chapter 8" and "John 3: 16" are speech.
_NAME_TAG = re.compile(
    rf"^[ \t]*[\[(]?{_NAME}(?: {_NAME}){{0,2}}[\])]?[ \t]*:(?!\S)(?! +(?i:chapter))", re.MULTILINE
)
_CLOCK = r"\d{1,3}(?::\d\d){1,3}(?:[.,]\d+)?"
_TIME = rf"(?:{_CLOCK}|\d+\.\d+s)"
_OPENING_TIMES = re.compile(rf"\s*[\[(]?{_TIME}(?: ?(?:[-–,]|-+>) ?{_TIME})?[\])]?(?: ?[-–:])?(?!\S)")
_NO_VERSE = re.compile(r"\W*(?:0|\d+:\d+:)")  # no chapter begins with 0, and no reference has hours
_HEADING = re.compile(rf"\[?{_NAME}(?: [\w.'’-]{{1,20}}){{0,3}}?\]?([ \t]+\(?)({_CLOCK})\)?:?")
_SOUNDS = "music|sing|sung|song|laugh|applau|clap|cough|cheer|inaudible|silence|pause|sigh|noise|chuckl"
_MARK = re.compile(
    rf"""( [♩♪♫♬🎵🎶]+
    | \[ \s* [^\W\d]+ (?: [\s,'-]+ [^\W\d]+ ){{0,3}} \s* \] :?
    | [(*] \s* (?: \w+\s+ ){{0,2}} (?:{_SOUNDS}) (?:s|es|e|ing|ping|ter|se|al)? (?: \s+\w+ ){{0,2}} \s* [)*]
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_NOTE = re.compile("[♩♪♫♬🎵🎶]")
_SINGING = re.compile(r"\b(?:sing(?:s|ing)?|sung|song)\b", re.IGNORECASE)
_MUSIC = re.compile(r"\bmusic", re.IGNORECASE)


def without_markup(text: str) -> str:
    return _TURN.sub(" ", html.unescape(_STYLING.sub("", _BREAK.sub("\n", text))))


def without_speakers(texts: Sequence[str]) -> Iterator[str]:
    """A bare name is taken for a speaker ("Mark: 3 things…") only in a transcript that tags its speakers."""
    tagged = [bool(_ROLE_TAG.match(text) or _NAME_TAG.match(text)) for text in texts]
    has_speakers = any(tagged[:1]) or sum(tagged) * 5 > len(tagged)
    for text in texts:
        untagged, found = _ROLE_TAG.subn("", text)
        yield _NAME_TAG.sub("", text) if has_speakers and not found else untagged


def without_times(lines: Sequence[str]) -> Sequence[str]:
    """Meeting tools head each turn with "John  3:16", and other tools open each line with its time."""
    headings = [_HEADING.fullmatch(line.strip()) for line in lines]
    # Only a file that opens with a heading that is no reference, by its spacing or its time, has any.
    if headings and (first := headings[0]) and (first[1] != " " or _NO_VERSE.match(first[2])):
        turns = {place for place, each in enumerate(headings) if each and each[1] == first[1]}
        if len(turns) > 1:
            return [line for place, line in enumerate(lines) if place not in turns]
    return _without_opening_times(lines)


def _without_opening_times(lines: Sequence[str]) -> Sequence[str]:
    """A wrapped line may open with a spoken "3:16", so a time must look like the file's first."""
    times = {place: found for place, line in enumerate(lines) if (found := _OPENING_TIMES.match(line))}
    if not (first := next(iter(times.values()), None)):
        return lines
    alone, colons = first[0].strip() == first.string.strip(), first[0].count(":")
    rests = {
        place: lines[place][time.end() :] for place, time in times.items() if time[0].count(":") >= colons
    }
    rests = {place: rest for place, rest in rests.items() if not (alone and rest.strip())}
    if len(rests) < max(3, len(lines) / 3) and not (0 in times and _NO_VERSE.match(first[0])):
        return lines
    return [rest for place, line in enumerate(lines) if (rest := rests.get(place, line)).strip()]


def cue_words(text: str) -> list[Word]:
    """A mark covers its whole cue, except [Music] amid the words, which captioners put in any pause."""
    parts = _MARK.split(text)
    marks, opens_with_mark = parts[1::2], not parts[0].strip()
    sung = any(_NOTE.match(mark) or _SINGING.search(mark) for mark in marks)
    sung = sung or (opens_with_mark and any(map(_MUSIC.search, marks[:1])))
    return [(word, sung) for part in parts[::2] for word in part.split()]


def running_words(text: str) -> Iterator[Word]:
    """Untimed text has no cues, so a mark's reach is counted in words."""
    in_notes = False  # after an opening note
    lead = 0  # how many words the last mark covers if no other closes it
    in_song = True  # the words before the last mark were sung, or there were none
    between_marks = False
    for stretch, closing in _stretches(text):
        reach = SUNG_STANZA_WORDS if in_notes else SUNG_LINE_WORDS
        count = sum(1 for _ in _words(stretch))
        closed = between_marks and bool(closing) and count <= reach
        for place, word in enumerate(_words(stretch)):
            yield word, closed or place < lead
        in_song = closed or (in_song and not count)
        if _NOTE.match(closing):
            in_notes = not (in_notes and closed)
            lead = SUNG_LINE_WORDS if in_notes else 0
        else:
            lead = SUNG_LINE_WORDS if in_song or _SINGING.search(closing) else 0
        between_marks = True


def _stretches(text: str) -> Iterator[tuple[str, str]]:
    """The text up to each mark of music, with that mark; other sounds are dropped."""
    parts = _MARK.split(text)
    pending = []
    for part, mark in zip(parts[::2], chain(parts[1::2], [""]), strict=True):
        pending.append(part)
        if not mark or _NOTE.match(mark) or _SINGING.search(mark) or _MUSIC.search(mark):
            yield " ".join(pending), mark
            pending = []


def _words(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r"\S+", text))
