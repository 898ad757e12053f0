"""Whether people are singing, praying or about to quote. Each changes what scripture's words mean."""

from collections import deque

from versecue.engine.detection.language import phrases

MUSIC_LINGERS_S = 4.0
SONG_ANNOUNCED_S = 60.0
PRAYER_S = 60.0
QUOTING_WORDS = 10
LINE_WORDS = 4
REPEAT_MEMORY = 120  # words
REPEAT_WINDOW = 30
REPEATING_SHARE = 0.55
REPEATS_LINGER_S = 20.0


class Mood:
    def __init__(self) -> None:
        self._words: list[str] = []
        self._lines: deque[tuple[str, ...]] = deque(maxlen=REPEAT_MEMORY)
        self._repeats: deque[bool] = deque(maxlen=REPEAT_WINDOW)
        self._music_until = self._song_until = self._repeating_until = self._prayer_until = -1.0
        self._since_quoting = QUOTING_WORDS + 1

    def hear(self, word: str, t: float) -> None:
        self._words = [*self._words[-5:], word]
        line = tuple(self._words[-LINE_WORDS:])
        self._repeats.append(line in self._lines)
        self._lines.append(line)
        if sum(self._repeats) >= REPEATING_SHARE * REPEAT_WINDOW:
            self._repeating_until = t + REPEATS_LINGER_S
        self._since_quoting = 0 if phrases("quoting").closing(self._words) else self._since_quoting + 1
        if phrases("song_begins").closing(self._words):
            self._song_until = t + SONG_ANNOUNCED_S
        if phrases("prayer_begins").closing(self._words):
            self._prayer_until = t + PRAYER_S
        if word in phrases("prayer_ends"):
            self._prayer_until = -1.0
        if self._since_quoting == 0 and t > self._music_until:
            self._song_until = -1.0

    def hear_music(self, t: float) -> None:
        self._music_until = t + MUSIC_LINGERS_S

    def hear_reference(self) -> None:
        """Whoever cites a verse, or asks for the next, is preaching."""
        self._song_until = self._repeating_until = self._prayer_until = -1.0
        self._repeats.clear()

    def hear_verse_word(self, t: float) -> None:
        """The psalm's own "let us sing" announces no song."""
        if self._song_until == t + SONG_ANNOUNCED_S:
            self._song_until = -1.0

    def hear_new_verse(self) -> None:
        """Scripture repeats itself too, but a reading moves on."""
        self._repeating_until = -1.0
        self._repeats.clear()
        self._lines.clear()

    def singing(self, t: float) -> bool:
        return t <= max(self._music_until, self._song_until, self._repeating_until)

    def praying(self, t: float) -> bool:
        return t <= self._prayer_until

    def quoting(self, words_ago: int) -> bool:
        """Whether "the Bible says", or the like, came just before the last few words."""
        return words_ago - 2 <= self._since_quoting <= words_ago + QUOTING_WORDS // 2
