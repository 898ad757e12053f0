"""One stream from all the strategies: repeats are joined, and agreement is rewarded."""

from dataclasses import dataclass, replace

from versecue.engine.bible.reference import Ref
from versecue.engine.detection.proposal import SURE, Proposal
from versecue.engine.state import Strategy

# Reading and quotation are the same evidence, the verse's words, so they do not back each other.
EVIDENCE: dict[Strategy, str] = {
    "direct": "number",
    "reading": "words",
    "quotation": "words",
    "semantic": "meaning",
}
# How much of its confidence each kind lends to another. Meaning follows from words, so it lends least.
BACKING = {"number": 1.0, "words": 0.8, "meaning": 0.6}
HALF_LIFE_S = 15.0
FORGET_S = 60.0
NEWS = 0.15  # a rise in confidence worth another detection event
NEWS_AGAIN_S = 20.0


@dataclass(frozen=True, slots=True)
class Merged:
    proposal: Proposal
    news: bool


class Merger:
    def __init__(self) -> None:
        self._recent: dict[Ref, dict[str, tuple[Proposal, float]]] = {}
        self._told: tuple[Proposal, float] | None = None

    def merge(self, proposal: Proposal, t: float) -> Merged:
        self._recent = {
            ref: kinds
            for ref, kinds in self._recent.items()
            if any(t - at < FORGET_S for _, at in kinds.values())
        }
        kinds = self._recent.setdefault(proposal.ref, {})
        own = EVIDENCE[proposal.strategy]
        kinds[own] = proposal, t
        merged = proposal
        for kind, (other, at) in kinds.items():
            if kind != own:
                merged = _backed(merged, other, BACKING[kind] * 0.5 ** ((t - at) / HALF_LIFE_S))
        return Merged(merged, self._is_news(merged, t))

    def _is_news(self, proposal: Proposal, t: float) -> bool:
        if self._told:
            told, at = self._told
            same = (told.ref, EVIDENCE[told.strategy]) == (proposal.ref, EVIDENCE[proposal.strategy])
            if same and proposal.confidence < told.confidence + NEWS and t - at < NEWS_AGAIN_S:
                return False
        self._told = proposal, t
        return True


def _backed(proposal: Proposal, other: Proposal, share: float) -> Proposal:
    backing = share * other.confidence
    if backing < 0.1:
        return proposal
    # Meaning reaches the screen only on other evidence that nearly did, and never out of a song.
    freed = proposal.strategy == "semantic" and not other.offer_only and SURE / 2 <= other.confidence < SURE
    return replace(
        proposal,
        confidence=min(0.99, 1 - (1 - proposal.confidence) * (1 - backing)),
        why=f"{proposal.why}; also, {other.why}",
        offer_only=proposal.offer_only and not freed,
    )
