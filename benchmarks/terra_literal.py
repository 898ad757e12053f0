"""Terra's definitions, one entry at a time. The tests and the benchmark hold the library to them."""

import base64
import hashlib
import unicodedata
from collections import Counter

from rapidfuzz.distance import Levenshtein


def canonical(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text)
    unmarked = "".join(char for char in decomposed if not unicodedata.category(char).startswith("M"))
    return " ".join(unmarked.lower().split())


def plain(text: str) -> str:
    return " ".join("".join(char if char.isalnum() else " " for char in canonical(text)).split())


def agree(first: bytes, second: bytes) -> float:
    x, y = (int.from_bytes(data[:16].ljust(16, b"\0")) for data in (first, second))
    return (128 - (x ^ y).bit_count()) / 128


def shapes(text: str) -> tuple[list[bytes], str, Counter[str]]:
    data, form = canonical(text).encode(), plain(text)
    digest = hashlib.sha256(data).digest().decode(errors="replace").encode()
    grams = [form[at : at + 3] for at in range(max(len(form) - 2, 1))] if form else []
    return [data, digest, base64.b64encode(data)], form, Counter(grams)


def dot(a: Counter[str], b: Counter[str]) -> int:
    return sum(count * b[gram] for gram, count in a.items())


def rank(query: str, texts: list[str], rule: str, top: int) -> list[tuple]:
    """Rows of the text, the six metrics and the winner."""
    query_bits, query_form, a = shapes(query)
    rows = []
    for text in texts:
        bits, form, b = shapes(text)
        raw, sha, b64 = map(agree, query_bits, bits)
        if a and b:
            lev = 1 - Levenshtein.distance(query_form, form) / max(len(query_form), len(form))
            tri = len(a.keys() & b.keys()) / len(a.keys() | b.keys())
            poly2 = (dot(a, b) + 1) ** 2 / ((dot(a, a) + 1) * (dot(b, b) + 1))
        else:
            lev = tri = poly2 = float(not a and not b)
        winner = max(raw, sha) if rule == "simple" else (raw + sha + b64 + lev + tri + poly2) / 6
        keys = (winner, lev, tri, poly2, 0.3 * raw + 0.3 * sha + 0.4 * b64, sha, raw, b64)
        rows.append(([-key for key in keys], (text, raw, sha, b64, lev, tri, poly2, winner)))
    return [row for _, row in sorted(rows)[:top]]
