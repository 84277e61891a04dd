"""Documents given one JSON object a line."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial
from typing import IO
from urllib.parse import quote

from crawl.capture import parse_time
from crawl.records import Failed, Miss, Page, Reason
from crawl.responses import too_large
from crawl.settings import MB, CrawlSettings
from crawl.urls import identity

BODY_TYPES = {"text": "text/plain; charset=utf-8", "html": "text/html; charset=utf-8"}
ESCAPE_GROWTH = 3
"""How much longer than its text a line may be, since JSON can spend six bytes on a two-byte letter."""


def read_documents(
    stream: IO[bytes], url: str, modified_at: datetime, settings: CrawlSettings, byte_range: tuple[int, int] | None
) -> Iterator[Page | Miss]:
    """The documents whose lines start in the range. One with no `url` is named by its `id`, or else its line."""
    start, end = byte_range or (0, sys.maxsize)
    limit = ESCAPE_GROWTH * settings.max_page_bytes
    if start:
        stream.seek(start - 1)
        _skip_line(stream)
    # Counted only if a line needs its number, since that reads all that comes before the range.
    lines_before = cache(partial(_count_lines, stream, stream.tell()))
    number = 0
    while (offset := stream.tell()) < end and (line := stream.readline(limit)):
        number += 1
        name = ""
        try:
            if len(line) == limit and not line.endswith(b"\n"):
                _skip_line(stream)
                raise too_large(limit)
            if not line.strip():
                continue
            fields = _fields(line)
            name = identity(fields.get("url", "")) or (f"{url}#id={quote(fields['id'])}" if fields.get("id") else "")
            content_type, body = _body(fields, settings.max_page_bytes)
        except Failed as failure:
            name = name or f"{url}#line={lines_before() + number}"
            yield Miss(name, failure.reason, failure.detail, None, url, offset)
            continue
        name = name or f"{url}#line={lines_before() + number}"
        captured_at = parse_time(fields.get("captured_at", ""), modified_at)
        title = fields.get("title") or None
        yield Page(name, name, body, content_type, captured_at, archive_path=url, archive_offset=offset, title=title)


def _count_lines(stream: IO[bytes], end: int) -> int:
    if not end:
        return 0
    position = stream.tell()
    stream.seek(0)
    lines = sum(stream.read(min(MB, end - offset)).count(b"\n") for offset in range(0, end, MB))
    stream.seek(position)
    return lines


def _skip_line(stream: IO[bytes]) -> None:
    while (rest := stream.readline(MB)) and not rest.endswith(b"\n"):
        pass


def _fields(line: bytes) -> dict[str, str]:
    try:
        # pandas writes the id 7 as 7.0 if any row has none.
        row = json.loads(line, parse_float=lambda number: number.removesuffix(".0"))
    except (ValueError, RecursionError) as error:
        raise Failed(
            Reason.PARSE_ERROR, f"not one JSON object in UTF-8: {getattr(error, 'msg', 'unreadable')}"
        ) from None
    if not isinstance(row, dict):
        raise Failed(Reason.PARSE_ERROR, "not a JSON object")
    return {
        key.strip().lower(): str(value).encode(errors="replace").decode()
        for key, value in row.items()
        if isinstance(value, str | int) and key.strip().lower() in ("url", "id", "title", "captured_at", *BODY_TYPES)
    }


def _body(fields: dict[str, str], limit: int) -> tuple[str, bytes]:
    key = next((key for key in BODY_TYPES if fields.get(key)), None)
    if key is None:
        raise Failed(Reason.NO_TEXT, 'the line has no "text" or "html"')
    if len(body := fields[key].encode()) > limit:
        raise too_large(limit)
    return BODY_TYPES[key], body
