"""One archive record as a page."""

from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import urllib3
from warcio.bufferedreaders import ChunkedDataReader

from crawl.members import GZIP
from crawl.records import Failed, Miss, Page, Reason
from crawl.responses import check_status, check_type, read_limited
from crawl.urls import identity, is_web

CAPTURE_TYPES = frozenset({"response", "resource", "conversion", "revisit"})
# What crawlers store about their own work.
BOOKKEEPING = ("dns:", "whois:", "ntp:", "metadata:", "urn:", "screenshot:", "thumbnail:")


def parse_time(text: str, default: datetime) -> datetime:
    """An ISO 8601 time or an ARC's 14 digits, in UTC."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(f"{text[:8]}T{text[8:]}" if len(text) == 14 and text.isdigit() else text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    return default


def read_capture(record: Any, offset: int, path: str, modified_at: datetime, limit: int) -> Page | Miss | None:
    """Nothing for a record that is no capture of a page, such as a request."""
    header = record.rec_headers.get_header
    uri = header("WARC-Target-URI") or header("uri")
    if record.rec_type not in CAPTURE_TYPES or not uri or uri.startswith(BOOKKEEPING):
        return None
    url = identity(uri)
    captured_at = parse_time(header("WARC-Date") or header("archive-date") or "", modified_at)
    try:
        content_type, body = _payload(record, is_web(uri), limit)
    except Failed as failure:
        return Miss(url, failure.reason, failure.detail, captured_at, path, offset)
    return Page(url, url, body, content_type, captured_at, archive_path=path, archive_offset=offset)


def _payload(record: Any, from_web: bool, limit: int) -> tuple[str, bytes]:
    http = record.http_headers
    if record.rec_type == "revisit":
        raise Failed(Reason.REVISIT, "the same as an earlier capture")
    if not http:
        if record.rec_type == "response" and from_web:
            raise Failed(Reason.NO_TEXT, "an empty response")
        content_type = record.content_type or ""
        check_type(content_type)
        wet = record.rec_type == "conversion" and content_type == "text/plain"
        return "text/plain; charset=utf-8" if wet else content_type, read_limited(record.raw_stream, limit)
    status = http.get_statuscode()
    if not (len(status) == 3 and status.isdecimal()):
        raise Failed(Reason.PARSE_ERROR, "no HTTP status line")
    if status == "304":
        raise Failed(Reason.REVISIT, "HTTP 304")
    check_status(int(status))
    content_type = http.get_header("Content-Type", "")
    check_type(content_type)
    body = read_limited(record.raw_stream, limit)
    if http.get_header("Transfer-Encoding", "").lower() == "chunked":
        body = ChunkedDataReader(BytesIO(body)).read()
    return content_type, _decoded(body, http.get_header("Content-Encoding"), limit)


def _decoded(body: bytes, encoding: str | None, limit: int) -> bytes:
    # Some crawlers store the decoded body under the header that came with the encoded one.
    if not encoding or ("gzip" in encoding.lower() and not body.startswith(GZIP)):
        return body
    try:
        response: Any = urllib3.HTTPResponse(BytesIO(body), {"Content-Encoding": encoding}, preload_content=False)
        return read_limited(response, limit)
    except urllib3.exceptions.HTTPError:
        raise Failed(Reason.PARSE_ERROR, "the body does not match its Content-Encoding") from None
