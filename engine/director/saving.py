"""The director as plain data, to come back from a crash. Times are saved as ages; speech is not saved."""

from typing import Any

from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.proposal import Proposal
from versecue.engine.director.director import Cue, Director
from versecue.engine.director.playlist import Playlist

SWITCHES = ("on_air", "mode", "hold", "listening", "threshold", "translation", "theme", "opacity")
SAVED_HISTORY = 10


def save(director: Director, t: float) -> dict[str, Any]:
    playlist, live, cleared = director.playlist, director.state.live, director.vetoes.cleared
    return {
        **{name: getattr(director.state, name) for name in SWITCHES},
        "live": _cue_data(director.cue),
        "page": live.page if live else 0,
        "preview": _cue_data(director.previewed),
        "place": _cue_data(director.place),
        "history": [_cue_data(cue) for cue in list(director.history)[-SAVED_HISTORY:]],
        "queue": [
            [str(each.ref), each.strategy, each.confidence, each.why, round(t - at)]
            for each, at in director.suggestions.entries.values()
        ],
        "notes": [str(passage) for passage in playlist.notes],
        "added": [str(passage) for passage in playlist.added],
        "playlist_at": playlist.current and str(playlist.current),
        "removed": [str(ref) for ref in director.vetoes.removed],
        "cleared": cleared and str(cleared),
    }


def restore(director: Director, saved: dict[str, Any], t: float) -> None:
    """The verse and the vetoes get their full time again."""
    director.set(**{name: saved[name] for name in SWITCHES})
    if live := _cue(saved["live"]):
        director.show(live, t, remember=False)
        director.turn_to_page(saved["page"])
    director.previewed, director.place = _cue(saved["preview"]), _cue(saved["place"])
    director.history.extend(map(_cue, saved["history"]))
    for osis, strategy, confidence, why, age_s in saved["queue"]:
        ref = Ref.from_osis(osis)
        suggestion = director.suggestion(Proposal(ref, strategy, confidence, "", why))
        director.suggestions.entries[ref] = suggestion, t - age_s
    notes, added = (tuple(map(_passage, saved[name])) for name in ("notes", "added"))
    director.playlist = Playlist(notes, added, saved["playlist_at"] and _passage(saved["playlist_at"]))
    director.vetoes.removed = {Ref.from_osis(osis): t for osis in saved["removed"]}
    director.vetoes.cleared_at = t
    director.vetoes.cleared = saved["cleared"] and Ref.from_osis(saved["cleared"])
    director.redraw()


def _cue_data(cue: Cue | None) -> list[str | None] | None:
    return [str(cue.ref), str(cue.passage) if cue.passage else None, cue.by, cue.why] if cue else None


def _cue(data: list[Any] | None) -> Cue | None:
    if not data:
        return None
    osis, passage, by, why = data
    return Cue(Ref.from_osis(osis), passage and _passage(passage), by, why)


def _passage(osis: str) -> Passage:
    ends = osis.split("-")
    return Passage(Ref.from_osis(ends[0]), Ref.from_osis(ends[-1]))
