"""The three metrics that compare 128 bits: of the text, of its SHA-256 and of its Base64."""

from binascii import b2a_base64
from collections.abc import Sequence
from hashlib import sha256
from struct import Struct

import numpy as np
from numpy.typing import NDArray

BITS = 128
_THREE_FIELDS = Struct("16s16s16s")  # cuts each to 16 bytes, or pads it with zeros


def _fields(canonical_text: str) -> bytes:
    data = canonical_text.encode()
    digest = sha256(data).digest().decode(errors="replace").encode()
    return _THREE_FIELDS.pack(data, digest, b2a_base64(data, newline=False))


def bit_columns(canonical_texts: Sequence[str]) -> NDArray[np.uint64]:
    """Six rows, two for each metric, and a column for each text."""
    packed = b"".join([_fields(text) for text in canonical_texts])
    return np.frombuffer(packed, np.uint64).reshape(-1, 6).T.copy()


def agreement(columns: NDArray[np.uint64], query: NDArray[np.uint64]) -> NDArray[np.float64]:
    """Three rows: bytes_pct, sha256_pct and base64_pct of each column against the query's."""
    unequal = np.bitwise_count(columns ^ query)
    shares: NDArray[np.float64] = (BITS - (unequal[0::2] + unequal[1::2])) * (1 / BITS)
    return shares
