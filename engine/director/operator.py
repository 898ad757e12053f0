"""What each command does. The operator always wins."""

from collections.abc import Collection
from dataclasses import replace

from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.commands import Command, Value
from versecue.engine.detection.context import chapter_of
from versecue.engine.detection.written import parse_reference
from versecue.engine.director.director import OPERATOR, Cue, Director
from versecue.engine.director.playlist import Playlist
from versecue.engine.problems import Problem

STEPS = {"next": 1, "prev": -1}


def obey(director: Director, command: Command, t: float, themes: Collection[str] | None) -> None:
    """Every command but `reset`, which needs a new director. A refused one changes nothing."""
    state, value = director.state, command.value
    match command.name:
        case "goto":
            director.show(_typed(value), t)
        case "preview":
            director.preview(_typed(value))
        case "next_verse" | "prev_verse" | "next_chapter" | "prev_chapter" | "next_page" | "prev_page":
            _step(director, command.name, t)
        case "take":
            ref = _suggested(director, value)
            passage = next((each.passage for each in state.queue if each.ref == ref), None)
            director.show(Cue(ref, passage, why="the operator took the suggestion"), t)
        case "dismiss":
            ref = _suggested(director, value)
            director.suggestions.drop(ref)
            director.vetoes.removed[ref] = t
            director.redraw()
        case "undo":
            _undo(director, t)
        case "clear":
            _remove(director, t)
            _stop_following(director, t)
            director.clear("the operator cleared it")
        case "next" | "prev":
            director.playlist = director.playlist.stepped(STEPS[command.name])
            if passage := director.playlist.current if director.playlist.items else None:
                director.show(_cue(passage, "the operator stepped through the playlist"), t)
        case "bible_next" | "bible_prev":
            if start := director.previewed or director.place:
                director.preview(Cue(start.ref.step(STEPS[command.name.removeprefix("bible_")]) or start.ref))
        case "send_to_live" if director.previewed:
            director.show(replace(director.previewed, why="the operator sent the preview"), t)
        case "add_to_queue" if director.previewed:
            ref = director.previewed.ref
            director.playlist = director.playlist.with_added(director.previewed.passage or Passage(ref, ref))
            director.redraw()
        case "clear_playlist":
            director.playlist = Playlist(director.playlist.notes)
            director.redraw()
        case "show" | "hide" | "on_air":
            director.cleared_why = "the operator took the output off air"
            director.set(on_air=command.name == "show" or value is True)
        case "mode":
            director.set(mode=value or ("assist" if state.mode == "auto" else "auto"))
        case "hold":
            director.set(hold=not state.hold if value is None else value)
        case "listen":
            director.set(listening=not state.listening if value is None else value)
        case "confidence" | "confidence_step" if isinstance(value, float):
            threshold = value + (state.threshold if command.name == "confidence_step" else 0)
            director.set(threshold=round(min(1.0, max(0.0, threshold)), 4))
        case "opacity" if isinstance(value, float):
            director.set(opacity=round(value, 4))
        case "translation":
            director.switch_translation(str(value))
        case "theme":  # as in Rhema, an unknown name is ignored
            known = {_plain(name): name for name in (themes or [str(value)])}
            director.set(theme=known.get(_plain(str(value)), state.theme))


def _plain(theme: str) -> str:
    return theme.casefold().replace(" ", "-")


def _typed(value: Value) -> Cue:
    return _cue(parse_reference(str(value)), "the operator chose it")


def _cue(passage: Passage, why: str) -> Cue:
    return Cue(passage.first, None if passage == chapter_of(passage.first) else passage, OPERATOR, why)


def _step(director: Director, name: str, t: float) -> None:
    direction, unit = name.split("_")
    by, place = STEPS[direction], director.place
    if not place:
        raise Problem("No passage is open yet.", 'Show a verse first, as with goto "John 3:16".')
    if unit == "page" and director.turn_page(by, t):
        return
    if ref := place.ref.step_chapter(by) if unit == "chapter" else place.ref.step(by):
        director.show(Cue(ref, place.passage, why=f"the operator pressed {name}"), t)


def _suggested(director: Director, value: Value) -> Ref:
    if isinstance(value, str):
        return parse_reference(value).first
    queue = director.state.queue
    if not isinstance(value, int) or value > len(queue):
        raise Problem(
            f"There is no suggestion at that place: the queue holds {len(queue)}.",
            "Give a reference instead.",
        )
    return queue[value - 1].ref


def _remove(director: Director, t: float) -> None:
    if director.cue:
        director.vetoes.removed[director.cue.ref] = t


def _stop_following(director: Director, t: float) -> None:
    director.vetoes.cleared = director.place.ref if director.place else None
    director.vetoes.cleared_at = t


def _undo(director: Director, t: float) -> None:
    if not director.history:
        return
    _remove(director, t)
    if before := director.history.pop():
        director.show(replace(before, by=OPERATOR, why="the operator went back"), t, remember=False)
    else:
        _stop_following(director, t)
        director.place = next(filter(None, reversed(director.history)), None)
        director.clear("the operator went back to an empty screen", remember=False)
