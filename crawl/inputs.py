"""Tells what a file holds from its content, and reads it."""

import csv
import gzip
import io
import json
import mimetypes
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from enum import Enum, auto
from functools import partial
from typing import IO, Any

from crawl.jsonl import read_documents
from crawl.listings import MAX_LISTING_BYTES, is_listing, read_listing
from crawl.members import DAMAGE, GZIP, Member, compression_of
from crawl.records import Failed, Item, Miss, Page, Reason
from crawl.responses import check_type, read_limited
from crawl.settings import MB, CrawlSettings
from crawl.url_lists import is_url_list, read_url_list
from crawl.warc import archive_format, read_archive

HEAD_BYTES = 2**16
CHUNK_BYTES = 64 * MB
TYPES_BY_SUFFIX = mimetypes.MimeTypes().types_map[True]
HINTS = {
    **dict.fromkeys(("csv", "tsv"), "a table is read as a URL list, and needs URLs in a column named url"),
    **dict.fromkeys(("xls", "xlsx", "ods"), "save a spreadsheet of URLs as CSV"),
    "json": "documents must be JSONL, one object a line",
    "xml": "XML that is no sitemap or feed",
}
JSON_OBJECT = re.compile(r'\{ *"')
JSONL_NAME = re.compile(r"\.(jsonl|ndjson)(\.gz)?$", re.IGNORECASE)
CSV_NAME = re.compile(r"\.csv(\.gz)?$", re.IGNORECASE)
HTML_START = re.compile(r"<(!doctype|!--|\?xml|[a-z][a-z0-9]*[\s/>])", re.IGNORECASE)


class Format(Enum):
    ARCHIVE = auto()
    DOCUMENTS = auto()
    LISTING = auto()
    URL_LIST = auto()
    HTML = auto()
    TEXT = auto()
    BINARY = auto()


def sniff(file: IO[bytes], name: str = "") -> Format:
    head = _head(file)
    if archive_format(head):
        return Format.ARCHIVE
    text = head.decode(json.detect_encoding(head), errors="replace").lstrip()
    if is_listing(text):
        return Format.LISTING
    if JSON_OBJECT.match(text) or (text and JSONL_NAME.search(name)):
        return Format.DOCUMENTS
    if HTML_START.match(text):
        return Format.HTML
    if "\0" in text[:1024] or text.startswith("%PDF-"):
        return Format.BINARY
    return Format.URL_LIST if is_url_list(text.splitlines(keepends=True), bool(CSV_NAME.search(name))) else Format.TEXT


def split_file(file: IO[bytes], size: int, chunk_bytes: int = CHUNK_BYTES) -> list[tuple[int, int]]:
    """Byte ranges that workers can read apart: several for a large archive or plain JSONL file, else one."""
    if size > chunk_bytes:
        form = sniff(file)
        if form is Format.ARCHIVE or (form is Format.DOCUMENTS and _opened(file) is file):
            return [(start, min(start + chunk_bytes, size)) for start in range(0, size, chunk_bytes)]
    return [(0, size)]


def read_file(
    file: IO[bytes], url: str, modified_at: datetime, settings: CrawlSettings, byte_range: tuple[int, int] | None = None
) -> Iterator[Item]:
    """The pages in a seekable file and the targets that it lists. Bad content becomes a miss."""
    form = sniff(file, url)
    stream = _opened(file)
    try:
        if form is Format.ARCHIVE:
            yield from read_archive(file, url, modified_at, settings, byte_range)
        elif form is Format.DOCUMENTS:
            yield from read_documents(stream, url, modified_at, settings, byte_range if stream is file else None)
        elif form is Format.LISTING:
            yield from read_listing(read_limited(stream, MAX_LISTING_BYTES), url)
        elif form is Format.URL_LIST:
            encoding = json.detect_encoding(_head(file))
            text = io.TextIOWrapper(_opened(file), encoding, errors="replace")
            yield from read_url_list(iter(partial(text.readline, HEAD_BYTES), ""), bool(CSV_NAME.search(url)))
            text.detach()
        else:
            content_type = _content_type(url, form)
            yield Page(url, url, read_limited(stream, settings.max_page_bytes), content_type, modified_at)
    except Failed as failure:
        yield Miss(url, failure.reason, failure.detail)
    except EOFError:
        yield Miss(url, Reason.TRUNCATED, "the gzip file is cut short")
    except (gzip.BadGzipFile, zlib.error, csv.Error) as error:
        yield Miss(url, Reason.PARSE_ERROR, str(error))


def _head(file: IO[bytes]) -> bytes:
    """The first bytes, decompressed, or as many as can be had from a damaged file."""
    file.seek(0)
    magic = compression_of(file.read(4))
    file.seek(0)
    head, member = b"", Member(file, magic, 0)
    try:
        while len(head) < HEAD_BYTES and (data := member.read(max(len(head), 256))):
            head += data
    except DAMAGE:
        pass
    return head


def _opened(file: IO[bytes]) -> Any:
    file.seek(0)
    gzipped = file.read(len(GZIP)) == GZIP
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if gzipped else file


def _content_type(url: str, form: Format) -> str:
    suffix = url.rpartition("/")[2].lower().removesuffix(".gz").rpartition(".")[2]
    named = TYPES_BY_SUFFIX.get(f".{suffix}", "")
    if (form is Format.HTML and named != "image/svg+xml") or "html" in named:
        return "text/html"
    if suffix in HINTS:
        raise Failed(Reason.NOT_TEXT, HINTS[suffix])
    check_type(named)
    if form is Format.BINARY:
        raise Failed(Reason.NOT_TEXT, "binary data")
    return "text/plain"
