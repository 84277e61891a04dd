"""How many independent sources stand behind a fact."""

import heapq
import struct
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import regex

SKETCH_SIZE = 32
SHINGLE_WORDS = 3
COPY_OVERLAP = 0.5
"""Two pages are copies when this share of the smaller sketch is in the other."""
_WORD = regex.compile(r"(?V1)\p{Han}|[\w--\p{Han}]+")


class Witness(NamedTuple):
    """A page that states a claim, and the words in which it does."""

    site: str
    wording: str
    story: bytes


def site_of(url: str) -> str:
    """The host and port. A document with no host, such as a local file, is a site of its own."""
    return urlsplit(url).netloc.removeprefix("www.") or url


def sketch(text: str) -> bytes:
    """The smallest hashes of the text's runs of words: a bottom-k MinHash."""
    words = _WORD.findall(text.lower())
    runs = zip(*(words[skip:] for skip in range(SHINGLE_WORDS)), strict=False)
    hashes = {crc32(" ".join(run).encode()) for run in runs} or {crc32(text.encode())}
    smallest = heapq.nsmallest(SKETCH_SIZE, hashes)
    return struct.pack(f"<{len(smallest)}I", *smallest)


def count_sources(witnesses: Iterable[Witness]) -> int:
    """The number of sites or of stories, whichever is less. A story is one wording on pages that are copies."""
    sites = set()
    stories: dict[str, list[frozenset[int]]] = {}
    for site, wording, story in sorted(witnesses):
        sites.add(site)
        hashes = frozenset(value for (value,) in struct.iter_unpack("<I", story))
        known = stories.setdefault(wording, [])
        if not any(len(hashes & other) >= COPY_OVERLAP * min(len(hashes), len(other)) for other in known):
            known.append(hashes)
    return min(len(sites), sum(map(len, stories.values())))
