"""The state in the form that the pages draw."""

from dataclasses import asdict

from versecue.daemon.hub import Hub
from versecue.daemon.web.sockets import Message
from versecue.daemon.web.themes import DEFAULT_THEME, Themes
from versecue.engine.state import Slide, Suggestion


def screen_view(hub: Hub, themes: Themes) -> Message:
    state = hub.state
    theme = state.theme.lower()
    return {
        "live": _slide(state.live),
        "upcoming": _slide(state.upcoming),
        "on_air": state.on_air,
        "opacity": state.opacity,
        "theme": theme if theme in themes.addresses else DEFAULT_THEME,
        "themes": themes.addresses,
    }


def operator_view(hub: Hub, themes: Themes) -> Message:
    state = hub.state
    return screen_view(hub, themes) | {
        "preview": _slide(state.preview),
        "queue": [_suggestion(suggestion) for suggestion in state.queue],
        "playlist": [passage.label for passage in state.playlist],
        "playlist_at": state.playlist_at,
        "mode": state.mode,
        "hold": state.hold,
        "listening": state.listening,
        "threshold": state.threshold,
        "translation": state.translation,
        "translations": [translation.name for translation in hub.pipeline.library.translations],
        "restraints": state.restraints,
        "healths": [
            {"name": name, "faulty": health.faulty, **asdict(health)} for name, health in hub.healths.items()
        ],
    }


def _slide(slide: Slide | None) -> Message | None:
    if slide is None:
        return None
    return {
        "ref": str(slide.ref),
        "label": slide.label,
        "wordings": [asdict(wording) for wording in (slide.wording, slide.second) if wording],
        "page": slide.page + 1,
        "pages": len(slide.pages),
        "by": slide.by,
        "why": slide.why,
    }


def _suggestion(suggestion: Suggestion) -> Message:
    return {
        "ref": str(suggestion.ref),
        "label": suggestion.ref.label,
        "text": suggestion.text,
        "strategy": suggestion.strategy,
        "confidence": round(suggestion.confidence, 2),
        "snippet": suggestion.snippet,
        "why": suggestion.why,
    }
