"""The sound card, through the driver's process: for the daemon, and for `devices`, `setup` and `doctor`."""

import contextlib
import math
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from dataclasses import dataclass

from versecue.engine.speech.sound import BLOCK_S, Sound, decibels
from versecue.integrations.audio import Config
from versecue.integrations.audio_devices import Device
from versecue.integrations.common.child import Child

OPENING_S = 10.0
HUNG_S = 4.0  # the driver's process reports a stall sooner, unless it hangs itself


@dataclass(frozen=True, slots=True)
class Level:
    """Of one channel, relative to full scale. Digital silence is `FLOOR_DB`."""

    mean_db: float
    peak_db: float


async def list_devices() -> list[Device]:
    async with _driver("list") as driver:
        devices: list[Device] = await driver.receive(OPENING_S)
        return devices


async def meter(device: str, every_s: float) -> AsyncGenerator[list[Level], None]:
    """The level of each of the device's channels, again and again. Use `contextlib.aclosing`."""
    async with _driver("meter", device) as driver:
        while True:
            blocks = [await driver.receive(OPENING_S) for _ in range(math.ceil(every_s / BLOCK_S))]
            yield [
                Level(
                    decibels(math.sqrt(sum(power for power, _ in channel) / len(channel))),
                    decibels(max(peak for _, peak in channel)),
                )
                for channel in zip(*blocks, strict=True)
            ]


async def capture(config: Config) -> AsyncGenerator[Sound, None]:
    """The chosen channels, mixed, until the device fails. Use `contextlib.aclosing`."""
    async with _driver("listen", config.device, config.channels) as driver:
        yield await driver.receive(OPENING_S)
        while True:
            yield await driver.receive(HUNG_S)


@contextlib.asynccontextmanager
async def _driver(job: str, device: str = "", channels: Sequence[int] = ()) -> AsyncIterator[Child]:
    title = f'The sound driver for "{device}"' if device else "The sound driver"
    cure = "Unplug the desk and plug it in again, or restart the sound server."
    # ALSA complains on stderr about every kind of device that it does not find.
    async with Child.started("versecue.integrations.audio_driver", title, cure, quiet=True) as driver:
        driver.send(job, device, channels)
        yield driver
