"""All that touches PortAudio. It runs as a child process, because a hung driver blocks even `close`.

A new process also sees the devices as they are now, which PortAudio lists only once.
"""

import contextlib
import os
import queue
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from versecue.engine.child import Parent
from versecue.engine.problems import Misconfigured, Problem, Unavailable
from versecue.integrations.audio_devices import Device, choose

if TYPE_CHECKING:
    from versecue.engine.speech.sound import Sound

STALL_S = 2.5
REOPEN_ZEROS_S = 10.0  # a sound server may have moved the stream to another source, without a word
WAITING_BLOCKS = 160


def main() -> None:
    parent = Parent()
    job, name, channels = parent.receive()
    try:
        if job == "list":
            parent.send(_devices())
            return
        device = choose(name, _devices())
        for message in _meter(device) if job == "meter" else _listen(device, channels):
            parent.send(message)
    except Problem as problem:
        parent.send(problem)
    finally:
        os._exit(0)  # PortAudio's own exit handler waits for the driver


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Misconfigured(
            "PortAudio is not installed, so no sound card can be heard.",
            "Install it: `sudo apt install libportaudio2`, or `sudo dnf install portaudio`.",
        ) from error
    except Exception as error:  # PortAudioError, which cannot be named until the import has worked
        raise Unavailable(f"The sound system does not start ({error}).", "Restart the computer.") from error
    return sounddevice


def _devices() -> list[Device]:
    sounddevice = _sounddevice()
    return [
        Device(
            index=found["index"],
            name=found["name"],
            system=sounddevice.query_hostapis(found["hostapi"])["name"],
            channels=found["max_input_channels"],
            rate=round(found["default_samplerate"]),
            default=found["index"] == sounddevice.default.device[0],
        )
        for found in sounddevice.query_devices()
        if found["max_input_channels"]
    ]


def _listen(device: Device, channels: Sequence[int]) -> Iterator["Sound"]:
    import soxr

    from versecue.engine.speech.sound import RATE

    if beyond := [channel for channel in channels if channel > device.channels]:
        raise Misconfigured(
            f'"{device.name}" has no channel {beyond[0]}.',
            f"Set audio.channels to numbers from 1 to {device.channels}.",
        )
    # A sound server mixes down when asked for fewer channels than the desk has, so ask for all.
    widths = (device.channels, max(channels)) if channels else (min(2, device.channels), device.channels)
    columns = [channel - 1 for channel in channels] or list(range(widths[0]))
    resampler = soxr.ResampleStream(device.rate, RATE, 1, quality="MQ")
    while True:
        zeros = 0
        with _opened(device, widths) as blocks:
            for block in blocks:
                yield resampler.resample_chunk(block[:, columns].mean(axis=1))
                zeros = 0 if block.any() else zeros + len(block)
                if zeros > REOPEN_ZEROS_S * device.rate:
                    break


def _meter(device: Device) -> Iterator[list[tuple[float, float]]]:
    """The mean square and the peak of each channel, for each block."""
    with _opened(device, (device.channels, min(2, device.channels))) as blocks:
        for block in blocks:
            yield list(zip((block**2).mean(axis=0).tolist(), abs(block).max(axis=0).tolist(), strict=True))


@contextlib.contextmanager
def _opened(device: Device, widths: Sequence[int]) -> Iterator[Iterator["Sound"]]:
    """Blocks of samples by channels, with the first number of channels that the device accepts."""
    from versecue.engine.speech.sound import BLOCK_S, sane

    sounddevice = _sounddevice()
    waiting: queue.Queue[Sound] = queue.Queue(WAITING_BLOCKS)

    def arrived(block: "Sound", *_: object) -> None:
        with contextlib.suppress(queue.Full):
            waiting.put_nowait(block.copy())

    def blocks() -> Iterator["Sound"]:
        with contextlib.suppress(queue.Empty):
            while True:
                yield sane(waiting.get(timeout=STALL_S))
        raise Unavailable(
            f'"{device.name}" has stopped sending sound.',
            "Check that it is plugged in and switched on; VerseCue reopens it when it is back.",
        )

    for width in widths:
        try:
            stream = sounddevice.InputStream(
                device.rate, round(device.rate * BLOCK_S), device.index, width, "float32", callback=arrived
            )
            stream.start()
            break
        except sounddevice.PortAudioError as error:
            reason = error.args[0]
    else:
        raise Unavailable(
            f'"{device.name}" cannot be opened ({reason}).',
            "Check that it is plugged in and switched on, and that no other program has it to itself.",
        )
    yield blocks()
    stream.close()  # not after a fault, when it could block for ever


if __name__ == "__main__":
    main()
