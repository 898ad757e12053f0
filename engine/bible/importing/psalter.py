"""How the Hebrew and the Greek (Septuagint, Vulgate, Synodal) psalters are numbered."""

from versecue.engine.bible.books import BY_OSIS
from versecue.engine.bible.importing.draft import Place, Verses

_ONE_VERSE_TITLES = (
    *(3, 4, 5, 6, 7, 8, 9, 12, 13, 18, 19, 20, 21, 22, 30, 31, 34, 36, 38, 39, 40, 41, 42, 44, 45, 46, 47),
    *(48, 49, 53, 55, 56, 57, 58, 59, 61, 62, 63, 64, 65, 67, 68, 69, 70, 75, 76, 77, 80, 81, 83, 84, 85),
    *(88, 89, 92, 102, 108, 140, 142),
)
TITLE_VERSES = dict.fromkeys(_ONE_VERSE_TITLES, 1) | dict.fromkeys((51, 52, 54, 60), 2)
_OURS = dict(enumerate(BY_OSIS["Ps"].verse_counts, 1))


def from_greek_psalter(verses: Verses) -> Verses:
    """The same verses under the Hebrew psalm numbers. Any other psalter comes back as it is."""
    lengths = dict(sorted(verses))
    if not _is_greek(lengths):
        return verses
    return {_hebrew_place(place, lengths): text for place, text in verses.items()}


def _is_greek(lengths: dict[int, int]) -> bool:
    def fits(length: int, psalm: int) -> bool:
        return length - _OURS[psalm] in (0, TITLE_VERSES.get(psalm))

    votes = 2 * (lengths.get(9, 0) >= _OURS[9] + _OURS[10])
    for psalm, length in lengths.items():
        if 10 <= psalm <= 112 or 116 <= psalm <= 145:
            # A psalm that is too short may only be incomplete; one that is too long cannot be ours.
            weight = 2 if length > _OURS[psalm] else 1
            votes += weight * (fits(length, psalm + 1) - fits(length, psalm))
    return votes >= 2


def _hebrew_place(place: Place, lengths: dict[int, int]) -> Place:
    psalm, verse = place
    match psalm:
        case 9 if verse > (ninth := max(lengths[9] - _OURS[10], _OURS[9])):
            return 10, verse - ninth
        case 113:
            return (114, verse) if verse <= 8 else (115, verse - 8)
        case 114:
            return 116, verse
        case 115:  # some editions number these second halves from 1, and some carry on
            return 116, verse + 9 * (lengths[115] <= 10)
        case 147:
            return 147, verse + 11 * (lengths[147] <= 9)
    return (psalm + 1, verse) if 10 <= psalm <= 146 else place
