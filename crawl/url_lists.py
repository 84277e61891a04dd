"""Lists of URLs: one a line, or a table with a column of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from crawl.records import Miss, Target
from crawl.urls import MAX_URL_CHARS, is_web, target_of

HEADER = re.compile(
    r"(?:^|[,;\t|])[ \"']*(?:page[ _]?)?(?:urls?|links?|website|address|loc)[ \"':]*(?:[,;\t|]|$)", re.I
)
HEADER_LINES = 10
REMARK = re.compile(r"\t| #")
END = "\0"
OTHERS, OTHERS_WITH_PROSE = 0.5, 0.05
"""The share of a list's lines that may be no URL, without and with a sentence among them."""
PADDING = " \t\r\n\"'<>,;\ufeff\u00a0\u200b\x1a"
PROSE = re.compile(r"\s\S+[.!?]$|[。！？]|(\s\S+){8}")
# A listed address like these may itself list or hold pages.
LISTING = re.compile(r"(\.(xml|rss|atom|rdf|gz|warc|wet|arc|jsonl)|/(feed|rss|atom)/?|/feed\.json)(\?|$)", re.I)


def is_url_list(lines: Iterable[str], is_csv: bool) -> bool:
    """Mostly URLs, so that a heading or one mistyped address does not turn a list into a text."""
    entries: list[str] = []
    with suppress(csv.Error):
        entries.extend(_entries(lines, is_csv))
    others = sum(not is_web(entry) or " " in entry for entry in entries)
    prose = any(PROSE.search(entry[:MAX_URL_CHARS]) for entry in entries)
    return others < len(entries) * (OTHERS_WITH_PROSE if prose else OTHERS)


def read_url_list(lines: Iterable[str], is_csv: bool) -> Iterator[Target | Miss]:
    """Outside a CSV file and without a header, a comma belongs to the URL. Raises csv.Error."""
    for entry in _entries(lines, is_csv):
        yield target_of(entry, expand=bool(LISTING.search(entry)))


def _entries(lines: Iterable[str], is_csv: bool) -> Iterator[str]:
    rest = (line for line in lines if line.strip(PADDING) and not line.lstrip(PADDING).startswith("#"))
    head = list(islice(rest, HEADER_LINES))
    cells: Iterable[str] = (REMARK.split(line.strip(), 1)[0] for line in chain(head, rest))
    if is_csv and (shared := [mark for mark in "\t,;" if all(mark in line for line in head)]):
        cells = (row[0] for row in _rows(chain(head, rest), shared[0]))
    for number, line in enumerate(head):
        if is_web(line.strip(PADDING)) or PROSE.search(line.strip()):
            break
        if HEADER.search(line.strip()):
            cells = _column(chain(head[number:], rest), max("\t,;|", key=line.count))
            break
    return (entry for cell in cells if (entry := cell.strip(PADDING)))


def _column(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The cells under the first heading that says "url", or else under the first that may mean it."""
    rows = _rows(lines, separator)
    headings = enumerate(name.strip().lower() for name in next(rows))
    _, column = min((("url" not in name, at) for at, name in headings if HEADER.fullmatch(name)), default=(True, 0))
    return (row[column] for row in rows if len(row) > column)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    for row in csv.reader(chain(lines, [END]), delimiter=separator, skipinitialspace=True):
        if row != [END]:
            yield [cell.partition("\n")[0].removesuffix(END) for cell in row]
            if row[-1].endswith(END):
                raise csv.Error("a quotation mark is never closed, so the rows after it are not read")
