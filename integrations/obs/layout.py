"""How our sources look when they are made: a lower third. After that their styling is the user's."""

import math
from dataclasses import dataclass

from versecue.integrations.obs.websocket import Data

SCENE = "VerseCue"
BACKDROP, REFERENCE, TEXT, COPYRIGHT = (
    f"{SCENE} {part}" for part in ("Backdrop", "Reference", "Text", "Copyright")
)
TOP_LEFT, LEFT = 5, 1
SHRINK_TO_FIT = "OBS_BOUNDS_MAX_ONLY"
BLACK = 0xFF000000
ROOM_CHARS = 290  # what the text's box holds at full size
OUR_WRAP = "versecue_wrap"  # kept among a source's settings, to tell our wrapping from the user's


@dataclass(frozen=True)
class Source:
    """Its box is in shares of the canvas, and its size is a share of the canvas's shorter side."""

    name: str
    left: float
    top: float
    width: float
    height: float
    colour: int  # 0xAABBGGRR
    size: float = 0

    def settings(self, kind: str, canvas: tuple[int, int]) -> Data:
        width, height = round(self.width * canvas[0]), round(self.height * canvas[1])
        if not self.size:
            return {"color": self.colour, "width": width, "height": height}
        font = {"face": "Arial", "style": "Regular", "flags": 0, "size": round(self.size * min(canvas))}
        if _is_gdi(kind):
            colours = {"color": self.colour, "outline_color": BLACK}
            wraps = {"extents": True, "extents_wrap": True}
        else:
            colours = {"color1": self.colour, "color2": self.colour}
            wraps = {"word_wrap": True}
        settings: Data = {"text": "", "font": font, "outline": True, **colours}
        return settings | wraps | wrapping(kind, width, height) if self.name == TEXT else settings

    def transform(self, canvas: tuple[int, int]) -> Data:
        place = {"positionX": self.left * canvas[0], "positionY": self.top * canvas[1], "alignment": TOP_LEFT}
        if not self.size:
            return place
        box = {"boundsWidth": self.width * canvas[0], "boundsHeight": self.height * canvas[1]}
        return place | box | {"boundsType": SHRINK_TO_FIT, "boundsAlignment": LEFT}


SOURCES = (  # from the back to the front
    Source(BACKDROP, 0.03, 0.68, 0.94, 0.29, 0xF4140F0C),
    Source(REFERENCE, 0.05, 0.695, 0.9, 0.045, 0xFF7AD6FF, size=0.034),
    Source(TEXT, 0.05, 0.745, 0.9, 0.195, 0xFFFFFFFF, size=0.042),
    Source(COPYRIGHT, 0.05, 0.943, 0.9, 0.022, 0xFFE0E0E0, size=0.018),
)


def wrapping(kind: str, width: float, height: float) -> Data:
    """Windows's text source cuts off what is below its height; FreeType's grows."""
    size = {"extents_cx": width, "extents_cy": height} if _is_gdi(kind) else {"custom_width": width}
    rounded = {key: round(value) for key, value in size.items()}
    return rounded | {OUR_WRAP: rounded}


def has_our_wrapping(settings: Data) -> bool:
    return OUR_WRAP in settings and bool(settings[OUR_WRAP].items() <= settings.items())


def spread(text: str) -> float:
    """How much wider to wrap a text that OBS will shrink, so that it still fills the width of its box."""
    return max(1, math.sqrt((len(text) + 40 * text.count("\n")) / ROOM_CHARS))


def _is_gdi(kind: str) -> bool:
    return kind.startswith("text_gdiplus")
