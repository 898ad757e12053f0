"""OSC as bytes: messages, bundles, and the two framings of TCP.

python-osc reads and writes the values. The walk over a packet is ours, because its own never ends on a
bundle with a negative size, pads a cut-off float with zeros, and logs a line for each type it does not know.
"""

import asyncio
import struct
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pythonosc import slip
from pythonosc.osc_message_builder import OscMessageBuilder
from pythonosc.parsing import osc_types

from versecue.engine.problems import Problem

MAX_PACKET_BYTES = 16384
MAX_BUNDLE_DEPTH = 8

Framing = Literal["length", "slip"]
Argument = bool | int | float | str | bytes | None

_BUNDLE = b"#bundle\0"
_BUNDLE_HEADER_BYTES = 16
_SIZE = struct.Struct(">I")


@dataclass(frozen=True, slots=True)
class Message:
    address: str
    arguments: tuple[Argument, ...] = ()


def encode(address: str, arguments: Iterable[Argument] = ()) -> bytes:
    builder = OscMessageBuilder(address)
    for argument in arguments:
        # A NUL would end the string early, and shift every later argument.
        builder.add_arg(argument.replace("\0", "") if isinstance(argument, str) else argument)
    return builder.build().dgram


def frame(packet: bytes, framing: Framing) -> bytes:
    """A packet as it travels over TCP."""
    return slip.encode(packet) if framing == "slip" else _SIZE.pack(len(packet)) + packet


def decode(packet: bytes) -> list[Message]:
    """Every message of a packet, in order. One bad part spoils it all, so that no cue is half obeyed."""
    if len(packet) > MAX_PACKET_BYTES:
        raise _too_large()
    try:
        return list(_messages(packet, depth=0))
    except (ValueError, struct.error, osc_types.ParseError):
        raise Problem("A packet is not valid OSC.", "Check what else sends to this port.") from None


async def read_packets(reader: asyncio.StreamReader) -> AsyncIterator[bytes]:
    """The packets of a TCP stream in either framing. Raises `Problem` when the stream cannot be followed."""
    pending = await reader.read(MAX_PACKET_BYTES)
    # Refusing any other start also keeps out a web page that posts OSC inside an HTTP request.
    if pending[:1] not in b"\0/#" + slip.END:
        raise Problem("A TCP connection is not speaking OSC.", "Check what else connects to this port.")
    split = _split_by_length if pending.startswith(b"\0") else _split_by_slip
    while True:
        packets, pending = split(pending)
        for packet in packets:
            yield packet
        await asyncio.sleep(0)  # a sender that never pauses must not starve the rest of the daemon
        if not (more := await reader.read(MAX_PACKET_BYTES)):
            return
        pending += more


def _split_by_length(data: bytes) -> tuple[list[bytes], bytes]:
    packets, at = [], 0
    while len(data) - at >= _SIZE.size:
        (size,) = _SIZE.unpack_from(data, at)
        if size > MAX_PACKET_BYTES:
            raise _too_large()
        if (end := at + _SIZE.size + size) > len(data):
            break
        packets.append(data[at + _SIZE.size : end])
        at = end
    return [packet for packet in packets if packet], data[at:]


def _split_by_slip(data: bytes) -> tuple[list[bytes], bytes]:
    *frames, rest = data.split(slip.END)
    if len(rest) > 2 * MAX_PACKET_BYTES:  # escapes can double a packet
        raise _too_large()
    # A badly escaped frame becomes an empty packet, which `decode` refuses; the next frame is unharmed.
    return [slip.decode(one) if slip.is_valid(one) else b"" for one in frames if one], rest


def _too_large() -> Problem:
    return Problem(f"An OSC packet is larger than {MAX_PACKET_BYTES} bytes.", "Send less in one packet.")


def _messages(packet: bytes, depth: int) -> Iterator[Message]:
    if not packet.startswith(_BUNDLE):
        yield _message(packet)
        return
    if depth == MAX_BUNDLE_DEPTH:
        raise Problem(f"OSC bundles are nested more than {MAX_BUNDLE_DEPTH} deep.", "Send a flat bundle.")
    at = _BUNDLE_HEADER_BYTES
    while at != len(packet):
        (size,) = _SIZE.unpack_from(packet, at)
        element, at = _take(packet, at + _SIZE.size, size)
        yield from _messages(element, depth + 1)


def _message(packet: bytes) -> Message:
    address, at = osc_types.get_string(packet, 0)
    tags, at = osc_types.get_string(packet, at) if at < len(packet) else (",", at)  # old senders omit them
    if not address.startswith("/") or not tags.startswith(","):
        raise ValueError
    arguments: list[Argument] = []
    for tag in tags[1:].replace("[", "").replace("]", ""):
        if tag in _CONSTANTS:
            arguments.append(_CONSTANTS[tag])
        elif tag in _READERS:
            argument, at = _READERS[tag](packet, at)
            arguments.append(argument)
        else:
            raise ValueError
    return Message(address, tuple(arguments))


def _take(packet: bytes, at: int, size: int) -> tuple[bytes, int]:
    if at + size > len(packet):
        raise ValueError
    return packet[at : at + size], at + size


def _float(packet: bytes, at: int) -> tuple[float, int]:
    """With only the digits that 32 bits hold, so that 0.8 does not arrive as 0.80000001."""
    return float(f"{struct.unpack_from('>f', packet, at)[0]:.7g}"), at + 4


def _blob(packet: bytes, at: int) -> tuple[bytes, int]:
    (size,) = _SIZE.unpack_from(packet, at)
    blob, at = _take(packet, at + _SIZE.size, size)
    return blob, at + -size % 4


_CONSTANTS: dict[str, Argument] = {"T": True, "F": False, "N": None, "I": None}
_READERS: dict[str, Callable[[bytes, int], tuple[Argument, int]]] = {
    "i": osc_types.get_int,
    "h": osc_types.get_int64,
    "f": _float,
    "d": osc_types.get_double,
    "s": osc_types.get_string,
    "S": osc_types.get_string,
    "b": _blob,
    # No command has a use for characters, colours, MIDI or times; they only keep their places.
    **dict.fromkeys("crm", lambda packet, at: _take(packet, at, 4)),
    "t": lambda packet, at: _take(packet, at, 8),
}
