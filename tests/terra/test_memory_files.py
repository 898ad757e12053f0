import hashlib
import json
import struct
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from versecue.engine.terra import Memory, TerraError, build, read_list

EXAMPLE = json.loads(Path(__file__).with_name("vectors.json").read_text("utf-8"))["memory"]
GOOD = bytes.fromhex(EXAMPLE["hex"])
HEADER, PAYLOAD = GOOD[:72], GOOD[104:]


def signed(payload, count, header=HEADER):
    header = header[:44] + struct.pack("<I", count) + header[48:]
    return header + hashlib.sha256(header + payload).digest() + payload


def record(data, length=None, statistics=bytes(40)):
    return struct.pack("<I", len(data) if length is None else length) + data + statistics


def texts_of(memory):
    return sorted(match.text for match in memory.query("", top=100))


def test_a_list_always_gives_the_bytes_of_the_worked_example(tmp_path):
    built = build(EXAMPLE["texts"], tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == GOOD
    assert built.sha256 == Memory.load(tmp_path / "m").sha256 == hashlib.sha256(GOOD).hexdigest()
    assert Memory.from_texts(EXAMPLE["texts"]).sha256 == built.sha256


def test_a_header_of_76_bytes_opens():
    assert texts_of(Memory(signed(PAYLOAD, 15, HEADER + b"\1\2\3\4"))) == sorted(EXAMPLE["texts"])


def test_loading_trims_and_skips_what_other_tools_stored():
    stored = [b" Job ", b"  ", b"# note", b"// note", b"x" * 201, b"y" * 200, b"Job"]
    assert texts_of(Memory(signed(b"".join(map(record, stored)), 7))) == ["Job", "y" * 200]


def test_the_builder_says_what_it_leaves_out_and_why(tmp_path):
    built = build(["Job", "", "# note", "é" * 101, " Job"], tmp_path / "m")
    assert built.names == 1
    assert [(left.line, left.why) for left in built.left_out] == [
        (2, "it is blank"),
        (3, "it is a comment"),
        (4, "it is longer than 200 bytes"),
        (5, "it repeats line 1"),
    ]


def test_extending_equals_building_the_whole_list(tmp_path):
    build(EXAMPLE["texts"][:6], tmp_path / "m")
    built = build(EXAMPLE["texts"][5:], tmp_path / "m", extend=tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == GOOD
    assert [left.why for left in built.left_out] == ["it is already in the memory"]


def test_extending_keeps_another_tools_records_byte_for_byte(tmp_path):
    old = record(b" Job ", statistics=bytes(range(40)))
    (tmp_path / "old").write_bytes(signed(old, 1, HEADER + bytes(4)))
    build(["Joel"], tmp_path / "new", extend=tmp_path / "old")
    assert (tmp_path / "new").read_bytes()[104:] == old + record(b"Joel")
    assert texts_of(Memory.load(tmp_path / "new")) == ["Job", "Joel"]


def test_a_full_disk_leaves_the_old_memory_and_no_litter(tmp_path):
    (tmp_path / "m").write_bytes(GOOD)
    full = patch("os.fsync", side_effect=OSError(28, "No space left on device"))
    with full, pytest.raises(TerraError, match="No space"):
        build(["Job"], tmp_path / "m")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [GOOD]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "magic"),
        (b"Genesis\nExodus\n", "magic"),
        (GOOD[:50], "truncated"),
        (GOOD[:-1], "signature"),
        (signed(PAYLOAD, 15, HEADER[:8] + b"\2" + HEADER[9:]), "version 2"),
        (signed(record(b"Job", 2**32 - 1), 1), "impossible length"),
        (signed(record(b"Job", 4), 1), "impossible length"),
        (signed(record(b""), 1), "impossible length"),
        (signed(record(b"x" * 1_000_001), 1), "impossible length"),
        (signed(record(b"Job") + b"\1", 1), "Record 2"),
        (signed(record(b"J\xffb"), 1), "not valid UTF-8"),
        (signed(PAYLOAD, 2**32 - 1), "counts 4294967295 records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, data, cause):
    (tmp_path / "songs").write_bytes(data)
    with pytest.raises(TerraError, match=f"songs: .*{cause}"):
        Memory.load(tmp_path / "songs")


def test_every_flipped_bit_and_every_cut_is_refused():
    for at in range(len(GOOD)):
        flips = [GOOD[:at] + bytes([GOOD[at] ^ 1 << bit]) + GOOD[at + 1 :] for bit in range(8)]
        for data in [GOOD[:at], *flips]:
            with pytest.raises(TerraError):
                Memory(data)


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.integers(0, len(PAYLOAD)), st.integers(0, 60), st.binary(max_size=60))
def test_a_splice_is_refused_and_signing_it_again_cannot_crash_the_loader(at, removed, inserted):
    payload = PAYLOAD[:at] + inserted + PAYLOAD[at + removed :]
    if payload != PAYLOAD:
        with pytest.raises(TerraError):
            Memory(GOOD[:104] + payload)
    try:
        memory = Memory(signed(payload, 15))
    except TerraError as error:
        assert "ecord" in error.cause
    else:
        assert len(texts_of(memory)) == len(memory) <= 15


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_list_opens_as_people_save_it(tmp_path, encoding, ending):
    (tmp_path / "list").write_bytes(
        (ending * 2).join(f" {text}\t" for text in EXAMPLE["texts"]).encode(encoding)
    )
    build(read_list(tmp_path / "list"), tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == GOOD


@pytest.mark.parametrize(
    "data",
    [
        b"Job\r\nJoel\r\nS\xe3o\r\n",
        b"\xef\xbb\xbfJob\nJoel\n\xff",
        b"Job\nJoel\nJo\0hn\n",
        "Job\nJoel\n\ud800x".encode("utf-16", "surrogatepass"),
    ],
)
def test_bytes_that_are_not_text_are_refused_by_line(tmp_path, data):
    (tmp_path / "list").write_bytes(data)
    with pytest.raises(TerraError, match="line 3 "):
        read_list(tmp_path / "list")
