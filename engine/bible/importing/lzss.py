"""SWORD's oldest compression: Okumura's LZSS, with a window of 4 KiB that begins as spaces."""

WINDOW = 4096
SHORTEST_COPY, LONGEST_COPY = 3, 18


class LzssDecompressor:
    """Shaped like the standard library's decompressors, for one whole block."""

    eof = False

    def decompress(self, data: bytes, max_length: int) -> bytes:
        out = bytearray(b" " * WINDOW)
        at, flags = 0, 1
        while at < len(data) and len(out) - WINDOW < max_length:
            if flags == 1:  # a byte of eight flags, under a bit that marks their end
                flags = data[at] | 0x100
                at += 1
                continue
            if flags & 1:
                out.append(data[at])
                at += 1
            else:
                place, length = data[at] | data[at + 1] >> 4 << 8, (data[at + 1] & 0xF) + SHORTEST_COPY
                back = (len(out) - LONGEST_COPY - place - 1) % WINDOW + 1
                run = out[-back : length - back or None] if back >= length else out[-back:] * length
                out += run[:length]
                at += 2
            flags >>= 1
        self.eof = at == len(data)
        return bytes(out[WINDOW:])
