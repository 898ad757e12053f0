import asyncio
import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.osc import bundle, message, sized
from versecue.engine.problems import Problem
from versecue.integrations.osc_wire import MAX_PACKET_BYTES, Message, decode, encode, frame, read_packets

ARGUMENTS = st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.binary(min_size=1)
ARGUMENTS |= st.text(st.characters(codec="utf-8", exclude_characters="\0"))


def nested(depth):
    return bundle(nested(depth - 1)) if depth else message("/a")


async def read(*pieces):
    reader = asyncio.StreamReader()

    async def feed():
        for piece in pieces:
            reader.feed_data(piece)
            await asyncio.sleep(0)
        reader.feed_eof()

    feeding = asyncio.create_task(feed())
    try:
        return [packet async for packet in read_packets(reader)]
    finally:
        await feeding


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(ARGUMENTS, max_size=5))
def test_what_is_encoded_decodes_to_the_same(arguments):
    assert decode(encode("/a", arguments)) == [Message("/a", tuple(arguments))]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, 79), st.binary(max_size=6))
def test_a_damaged_packet_is_read_or_refused_and_nothing_worse(at, damage):
    packet = bundle(message("/a", "text", 1.5, b"blob"), bundle(message("/b", 7)))
    with suppress(Problem):
        assert all(one.address.startswith("/") for one in decode(packet[:at] + damage + packet[at + 4 :]))


def test_a_float_arrives_as_it_was_typed():
    assert decode(message("/a", 0.8)) == [Message("/a", (0.8,))]


def test_a_nul_in_text_does_not_shift_later_arguments():
    assert decode(encode("/a", ["Jes\0us", 2])) == [Message("/a", ("Jesus", 2))]


def test_bundles_unpack_in_order():
    packet = bundle(message("/1"), bundle(message("/2"), bundle()), message("/3"))
    assert [one.address for one in decode(packet)] == ["/1", "/2", "/3"]
    assert decode(nested(8)) == [Message("/a")]


@pytest.mark.parametrize(
    "packet",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"next\0\0\0\0", id="no slash"),
        pytest.param(b"/\xff\0\0", id="not UTF-8"),
        pytest.param(message("/a", 0.8)[:-2], id="half a float"),
        pytest.param(b"/a\0\0,Z\0\0", id="unknown type"),
        pytest.param(b"/a\0\0,b\0\0\xff\xff\xff\xfc", id="negative blob"),
        pytest.param(b"#bundle\0", id="no time tag"),
        pytest.param(bundle() + struct.pack(">i", -4), id="negative element"),
        pytest.param(bundle(message("/good"), b"bad!"), id="one bad element"),
        pytest.param(nested(9), id="too deep"),
        pytest.param(message("/a", "x" * MAX_PACKET_BYTES), id="too large"),
    ],
)
def test_a_bad_packet_is_refused_whole(packet):
    with pytest.raises(Problem):
        decode(packet)


@pytest.mark.parametrize("framing", ["length", "slip"])
async def test_a_stream_is_followed_however_it_is_cut(framing):
    packets = [message("/a", b"\xc0\xdb\xdc\xdd"), message("/b")]
    stream = b"".join(frame(packet, framing) for packet in packets)
    assert await read(stream) == packets
    assert await read(*(bytes([byte]) for byte in stream)) == packets


async def test_a_badly_escaped_frame_spoils_only_itself():
    assert await read(b"\xc0/a\xdb!\xc0" + frame(message("/b"), "slip")) == [b"", message("/b")]


@pytest.mark.parametrize(
    "stream",
    [sized(b"x" * 20000)[:8], b"\xc0" + b"x" * 50000, b"POST / HTTP/1.1\r\n\r\n\xc0/a\0\0\xc0"],
    ids=["long length", "endless frame", "web page"],
)
async def test_a_stream_that_cannot_be_followed_is_refused(stream):
    with pytest.raises(Problem):
        await read(stream)
