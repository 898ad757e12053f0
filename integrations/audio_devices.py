"""Sound inputs, and which one a name means."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from versecue.engine.problems import Unavailable


@dataclass(frozen=True, slots=True)
class Device:
    index: int  # PortAudio's, which changes as devices come and go
    name: str
    system: str  # ALSA, Core Audio, WASAPI
    channels: int
    rate: int
    default: bool


def choose(name: str, devices: Sequence[Device]) -> Device:
    """By its whole name, or else by a part that fits only one. A missing device may yet be plugged in."""
    if not devices:
        missing = f'No audio input matches "{name}": none was found.' if name else "No audio input was found."
        raise Unavailable(missing, "Plug the desk in and switch it on; `versecue devices` lists the inputs.")
    wanted = _folded(name)
    if not wanted:
        return next((device for device in devices if device.default), devices[0])
    fitting = (
        [device for device in devices if _folded(device.name) == wanted]
        or [device for device in devices if _without_address(device.name) == _without_address(wanted)]
        or [device for device in devices if wanted in _folded(device.name)]
    )
    if len({device.name for device in fitting}) == 1:
        return fitting[0]
    if fitting:
        raise Unavailable(
            f'Several audio inputs match "{name}": {_listed(fitting)}.', "Set audio.device to one of them."
        )
    raise Unavailable(
        f'No audio input matches "{name}". Found {_listed(devices)}.',
        "Plug it in and switch it on, or set audio.device to one of those.",
    )


def _folded(name: str) -> str:
    """A pasted name may differ in its spaces, or in how its accents are composed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _without_address(name: str) -> str:
    """ALSA ends a name with the card's number, which may differ after it is plugged in again."""
    return _folded(name).partition(" (hw:")[0]


def _listed(devices: Sequence[Device]) -> str:
    return ", ".join(dict.fromkeys(f'"{device.name}"' for device in devices))
