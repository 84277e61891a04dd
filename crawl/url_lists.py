"""Lists of URLs: one a line, or a table with a column of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crawl.records import Miss, Target
from crawl.urls import MAX_URL_CHARS, is_web, target_of

HEADER = re.compile(r"(?:^|[,;\t|])[ \"']*(?:page[ _]?)?(?:urls?|links?|address|loc)[ \"':]*(?:[,;\t|]|$)", re.I)
HEADER_LINES = 10
OTHERS, OTHERS_WITH_PROSE = 0.5, 0.05
"""The share of a list's lines that may be no URL, without and with a sentence among them."""
PADDING = " \t\r\n\"'<>,;\ufeff\u00a0\u200b\x1a"
PROSE = re.compile(r"\s\S+[.!?]$|[。！？]|(\s\S+){8}")
# A listed address like these may itself list or hold pages.
LISTING = re.compile(r"(\.(xml|rss|atom|rdf|gz|warc|wet|arc|jsonl)|/(feed|rss|atom)/?|/feed\.json)(\?|$)", re.I)


def is_url_list(lines: Iterable[str]) -> bool:
    """Mostly URLs, so that a heading or one mistyped address does not turn a list into a text."""
    entries = list(_entries(lines))
    others = sum(not is_web(entry) or " " in entry for entry in entries)
    prose = any(PROSE.search(entry[:MAX_URL_CHARS]) for entry in entries)
    return others < len(entries) * (OTHERS_WITH_PROSE if prose else OTHERS)


def read_url_list(lines: Iterable[str]) -> Iterator[Target | Miss]:
    for entry in _entries(lines):
        yield target_of(entry, expand=bool(LISTING.search(entry)))


def _entries(lines: Iterable[str]) -> Iterator[str]:
    rest = (line for line in lines if line.strip(PADDING) and not line.lstrip(PADDING).startswith("#"))
    head = list(islice(rest, HEADER_LINES))
    cells: Iterable[str] = (line.strip().partition("\t")[0] for line in chain(head, rest))
    for number, line in enumerate(head):
        if is_web(line.strip(PADDING)) or PROSE.search(line.strip()):
            break
        if HEADER.search(line.strip()):
            cells = _column(chain(head[number:], rest), max("\t,;|", key=line.count))
            break
    return (entry for cell in cells if (entry := cell.strip(PADDING)))


def _column(lines: Iterable[str], separator: str) -> Iterator[str]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    column = next((number for number, name in enumerate(next(rows)) if HEADER.fullmatch(name.strip())), 0)
    return (row[column] for row in rows if len(row) > column)
