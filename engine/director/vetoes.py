"""What the operator has ruled out, so that speech does not undo their work."""

from dataclasses import dataclass, field

from versecue.engine.bible.reference import Ref
from versecue.engine.detection.proposal import Proposal

REMOVED_S = 30.0  # no speech brings a removed verse back this soon
REMOVED_WORDS_S = 90.0  # nor do its words, without a reference
CLEARED_CHAPTER_S = 600.0  # or the reading would come back as quotations
REPLACED_S = 12.0  # the reader may still be finishing the verse that the operator left


@dataclass
class Vetoes:
    removed: dict[Ref, float] = field(default_factory=dict)  # each with the time
    replaced: dict[Ref, float] = field(default_factory=dict)
    cleared: Ref | None = None  # following waits, until a reference or a command
    cleared_at: float = 0.0

    def forbid(self, proposal: Proposal, t: float) -> bool:
        """Neither shown nor offered."""
        removed_s = t - self.removed.get(proposal.ref, float("-inf"))
        replaced_s = t - self.replaced.get(proposal.ref, float("-inf"))
        if proposal.asked:
            return removed_s < REMOVED_S
        return removed_s < REMOVED_WORDS_S or replaced_s < REPLACED_S

    def keep_off_screen(self, proposal: Proposal, t: float) -> bool:
        if proposal.asked or not self.cleared:
            return False
        same_chapter = proposal.ref.chapter_start == self.cleared.chapter_start
        return proposal.strategy == "reading" or (same_chapter and t - self.cleared_at < CLEARED_CHAPTER_S)

    def lift(self, ref: Ref, following_too: bool) -> None:
        self.removed.pop(ref, None)
        self.replaced.pop(ref, None)
        if following_too:
            self.cleared = None

    def lapse(self, t: float) -> None:
        self.removed = {ref: at for ref, at in self.removed.items() if t - at < REMOVED_WORDS_S}
        self.replaced = {ref: at for ref, at in self.replaced.items() if t - at < REPLACED_S}
