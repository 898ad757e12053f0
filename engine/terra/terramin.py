"""The memory file: TERRAMIN, version 1."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from os import PathLike
from struct import Struct

from versecue.engine.terra.errors import TerraError

MAGIC = b"TERRAMIN"
VERSION = 1
MAX_FILE_MB = 512
MAX_RECORD_BYTES = 1_000_000
HEADER_SIZES = (72, 76)  # some of the original tools leave four more bytes before the signature
SIGNATURE_BYTES = 32
RECORD_STATISTICS = bytes(40)
REBUILD = "Build it again from its list, or restore a copy."

_U32 = Struct("<I")
_VERSION_AT, _COUNT_AT = 8, 44
_HEADER = Struct("<8sI4d3IQ8s")  # magic, version, statistics, counts, time, checksum
_CHECKSUMMED = Struct("<8sI3IQd")  # magic, version, counts, time, the fourth statistic


def encode(texts: Sequence[str], base: bytes | None = None) -> bytes:
    """A memory of the records of `base`, byte for byte, and then `texts`. No clock is read."""
    payload = bytearray(_signed_payload(base) if base else b"")
    for text in texts:
        data = text.encode()
        payload += _U32.pack(len(data)) + data + RECORD_STATISTICS
    records = [*(decode(base) if base else []), *texts]
    words = [word for text in records for word in text.split()]
    counts = (len(records), len(words), len(set(words)))
    checksum = sha256(_CHECKSUMMED.pack(MAGIC, VERSION, *counts, 0, 0.0)).digest()
    header = _HEADER.pack(MAGIC, VERSION, 0.0, 0.0, 0.0, 0.0, *counts, 0, checksum)
    if len(header) + SIGNATURE_BYTES + len(payload) > MAX_FILE_MB * 2**20:
        raise TerraError(f"The memory would be larger than {MAX_FILE_MB} MB.", "Split the list.")
    return header + _signature(header, memoryview(payload)) + payload


def decode(data: bytes) -> list[str]:
    """The text of every record, once the file has proved whole."""
    payload = _signed_payload(data)
    texts: list[str] = []
    at = 0
    while at < len(payload):
        start = at + _U32.size
        length = int.from_bytes(payload[at:start], "little")
        at = start + length + len(RECORD_STATISTICS)
        if not 1 <= length <= MAX_RECORD_BYTES or at > len(payload):
            raise TerraError(f"Record {len(texts) + 1} has an impossible length, {length}.", REBUILD)
        try:
            texts.append(str(payload[start : start + length], "utf-8"))
        except UnicodeDecodeError:
            raise TerraError(f"Record {len(texts) + 1} is not valid UTF-8.", REBUILD) from None
    (count,) = _U32.unpack_from(data, _COUNT_AT)
    if count != len(texts):
        raise TerraError(f"The header counts {count} records, but there are {len(texts)}.", REBUILD)
    return texts


def read(path: str | PathLike[str]) -> bytes:
    """The bytes of a memory file. Any other file is refused by its first few."""
    with naming(path), open(path, "rb") as file:
        _check_magic(file.read(len(MAGIC)))
        if file.seek(0, 2) > MAX_FILE_MB * 2**20:
            raise TerraError(f"It is larger than {MAX_FILE_MB} MB.", "Split its list, and build each part.")
        file.seek(0)
        return file.read()


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Say which file a failure is about."""
    try:
        yield
    except TerraError as error:
        raise TerraError(f"{path}: {error.cause}", error.cure) from None
    except OSError as error:
        cause = f"{path}: {error.strerror or error}."
        raise TerraError(cause, "Check the name, the permissions and the free space.") from error


def _check_magic(data: bytes) -> None:
    if not data.startswith(MAGIC):
        raise TerraError(
            "It is not a Terra memory: the magic bytes TERRAMIN are missing.",
            "Build a memory from a list of names first.",
        )


def _signed_payload(data: bytes) -> memoryview:
    _check_magic(data)
    if len(data) < HEADER_SIZES[0] + SIGNATURE_BYTES:
        raise TerraError(f"It is truncated: {len(data)} bytes is less than a header.", REBUILD)
    (version,) = _U32.unpack_from(data, _VERSION_AT)
    if version != VERSION:
        raise TerraError(f"It is of version {version}, and only version {VERSION} is known.", REBUILD)
    for size in HEADER_SIZES:
        payload = memoryview(data)[size + SIGNATURE_BYTES :]
        if _signature(data[:size], payload) == data[size : size + SIGNATURE_BYTES]:
            return payload
    raise TerraError("Its SHA-256 signature does not match: it was truncated or altered.", REBUILD)


def _signature(header: bytes, payload: memoryview) -> bytes:
    digest = sha256(header)
    digest.update(payload)
    return digest.digest()
