"""Documents given one JSON object a line."""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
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
    number = _skip_to_line(stream, start)
    while (offset := stream.tell()) < end and (line := stream.readline(limit)):
        number += 1
        name = f"{url}#line={number}"
        try:
            if len(line) == limit and not line.endswith(b"\n"):
                _skip_line(stream)
                raise too_large(limit)
            if not line.strip():
                continue
            fields = _fields(line)
            if fields.get("url"):
                name = identity(fields["url"])
            elif fields.get("id"):
                name = f"{url}#id={quote(fields['id'])}"
            content_type, body = _body(fields, settings.max_page_bytes)
        except Failed as failure:
            yield Miss(name, failure.reason, failure.detail, None, url, offset)
            continue
        captured_at = parse_time(fields.get("captured_at", ""), modified_at)
        title = fields.get("title") or None
        yield Page(name, name, body, content_type, captured_at, archive_path=url, archive_offset=offset, title=title)


def _skip_to_line(stream: IO[bytes], start: int) -> int:
    """Moves to the first line that starts at or after `start`, and counts the lines before it."""
    if not start:
        return 0
    lines = sum(stream.read(min(MB, start - 1 - offset)).count(b"\n") for offset in range(0, start - 1, MB))
    _skip_line(stream)
    return lines + 1


def _skip_line(stream: IO[bytes]) -> None:
    while (rest := stream.readline(MB)) and not rest.endswith(b"\n"):
        pass


def _fields(line: bytes) -> dict[str, str]:
    try:
        row = json.loads(line)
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
