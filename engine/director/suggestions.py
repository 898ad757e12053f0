"""The queue: suggestions ranked by a confidence that fades."""

from versecue.engine.bible.reference import Ref
from versecue.engine.state import Suggestion

HALF_LIFE_S = 45.0
FADED = 0.25
LONGEST = 8


class Suggestions:
    def __init__(self) -> None:
        self.entries: dict[Ref, tuple[Suggestion, float]] = {}  # with the time of each, best first

    def ranked(self) -> tuple[Suggestion, ...]:
        return tuple(suggestion for suggestion, _ in self.entries.values())

    def offer(self, suggestion: Suggestion, t: float) -> None:
        known = self.entries.get(suggestion.ref)
        if known and _faded(known, t) > suggestion.confidence:
            return
        others = [entry for ref, entry in self.entries.items() if ref != suggestion.ref]
        # All fade at one rate, so the order holds until the next offer.
        ranked = sorted([*others, (suggestion, t)], key=lambda entry: (-_faded(entry, t), -entry[1]))
        self.entries = {entry[0].ref: entry for entry in ranked[:LONGEST]}

    def drop(self, ref: Ref) -> None:
        self.entries.pop(ref, None)

    def fade(self, t: float) -> None:
        self.entries = {
            ref: (suggestion, at)
            for ref, (suggestion, at) in self.entries.items()
            if _faded((suggestion, at), t) >= min(FADED, suggestion.confidence / 2)
        }


def _faded(entry: tuple[Suggestion, float], t: float) -> float:
    suggestion, at = entry
    return float(suggestion.confidence * 0.5 ** ((t - at) / HALF_LIFE_S))
