"""Lists of URLs: one a line, or a table with a column of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crawl.records import Miss, Target
from crawl.urls import MAX_URL_CHARS, is_web, target_of

HEADER = re.compile(r"(?:^|[,;\t|])[ \"']*(?:page[ _]?)?(?:urls?|links?|address|loc)[ \"':]*(?:[,;\t|]|$)", re.I)
HEADER_LINES = 10
PADDING = " \t\r\n\"'<>,;\ufeff\u00a0\u200b\x1a"
PROSE = re.compile(r"\s\S+[.!?]$|[。！？]|(\s+\S+){8}")
# A listed address like these may itself list or hold pages.
LISTING = re.compile(r"(\.(xml|rss|atom|rdf|gz|warc|wet|arc|jsonl)|/(feed|rss|atom)/?|/feed\.json)(\?|$)", re.I)


def is_url_list(lines: Iterable[str]) -> bool:
    """Mostly URLs and no prose, so that a heading or one mistyped address does not turn a list into a text."""
    entries = list(_entries(lines))
    others = [entry for entry in entries if not is_web(entry)]
    return 2 * len(others) < len(entries) and not any(PROSE.search(entry[:MAX_URL_CHARS]) for entry in entries)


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
