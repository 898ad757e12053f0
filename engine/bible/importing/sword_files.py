"""The index and text files of one testament of a SWORD module.

pysword's own reader unpacks a whole book for every verse, and takes damage for an empty verse.
"""

import bz2
import lzma
import struct
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from versecue.engine.bible.importing.files import LIMIT_MB
from versecue.engine.bible.importing.lzss import LzssDecompressor
from versecue.engine.textfile import read_bytes

# The layout of an index record: the block if there are blocks, then the start and the length.
DRIVERS = {"ztext": "<IIH", "ztext4": "<III", "rawtext": "<IH", "rawtext4": "<II"}
UNPACKERS: dict[str, Callable[[], Any]] = {
    "LZSS": LzssDecompressor,
    "ZIP": zlib.decompressobj,
    "BZIP2": bz2.BZ2Decompressor,
    "XZ": lzma.LZMADecompressor,
}
DAMAGE = (struct.error, zlib.error, lzma.LZMAError, OSError, EOFError, IndexError)
_LONGEST_RECORD = 2**16


class Testament:
    def __init__(self, index: Path, text: Path, blocks: Path | None, settings: Mapping[str, str]) -> None:
        self._records = list(struct.iter_unpack(DRIVERS[settings["moddrv"].lower()], read_bytes(index, 8)))
        self._blocks = list(struct.iter_unpack("<III", read_bytes(blocks, 8))) if blocks else []
        self._text = read_bytes(text, LIMIT_MB)
        self._unpacker = UNPACKERS[settings.get("compresstype", "ZIP").upper()]
        self._encoding = {"utf-8": "utf-8", "utf-16": "utf-16-le"}.get(settings.get("encoding", "").lower())
        self._room = LIMIT_MB * 2**20
        self._block = lru_cache(maxsize=4)(self._unpack)
        end = (len(self._blocks) - 1, self._blocks[-1][2]) if self._blocks else (len(self._text),)
        reach = max(((*block, start + length) for *block, start, length in self._records), default=(0,))
        self._covers_text = reach >= end  # then a short index only means that the later books are absent

    def verse(self, index: int) -> str:
        if index >= len(self._records) and self._covers_text:
            return ""
        *block, start, length = self._records[index]
        if not length:
            return ""
        source = self._block(block[0]) if block else self._text
        if start + length > len(source):
            raise EOFError("the text ends before the index does")
        data = source[start : start + length]
        if length > _LONGEST_RECORD:  # a glossary after the last verse, which is not wanted
            return data[:_LONGEST_RECORD].decode(self._encoding or "utf-8", "ignore")
        try:
            return data.decode(self._encoding or "utf-8")
        except UnicodeDecodeError:
            return data.decode(self._encoding or "cp1252")  # SWORD's default

    def _unpack(self, number: int) -> bytes:
        start, length, _ = self._blocks[number]
        unpacker = self._unpacker()
        block: bytes = unpacker.decompress(self._text[start : start + length], self._room + 1)
        self._room -= len(block)
        if not unpacker.eof or self._room < 0:
            raise EOFError("a block is incomplete, or larger than any Bible")
        return block


def open_testament(folder: Path, part: str, settings: Mapping[str, str]) -> Testament | None:
    """`part` is "ot" or "nt". None when the module lacks it."""
    if not any(folder.glob(f"{part}*")):
        return None
    if settings["moddrv"].lower().startswith("raw"):
        return Testament(folder / f"{part}.vss", folder / part, None, settings)
    # The first letter of the suffix is the size of a block: a book, a chapter or a verse.
    stem = next(folder.glob(f"{part}.?z?"), folder / f"{part}.bzz").name[:-1]
    return Testament(folder / f"{stem}v", folder / f"{stem}z", folder / f"{stem}s", settings)
