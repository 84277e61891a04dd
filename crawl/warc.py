"""Streams the records of a WARC, WET or ARC file, or of one byte range of it."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import IO, Any

from warcio.recordloader import ArcWarcRecordLoader

from crawl.capture import read_capture
from crawl.members import BLOCK_BYTES, DAMAGE, Member, compression_of, find_magic
from crawl.records import Miss, Page, Reason
from crawl.settings import CrawlSettings

MAX_LINE_BYTES = 2**16
FIRST_LINES = {
    "warc": re.compile(rb"WARC/\d\.\d+\r?\n"),
    "arc": re.compile(rb"[a-z]+:\S[^\n]* \S+ \d{14} \S+ \d+\r?\n"),
}
# warcio logs each odd target URI, credentials and all.
logging.getLogger("warcio").setLevel(logging.ERROR)

Capture = Callable[[Any, int], Page | Miss | None]


def archive_format(head: bytes) -> str | None:
    """`warc` or `arc`, from a file's first bytes after decompression."""
    if FIRST_LINES["warc"].match(head):
        return "warc"
    return "arc" if head.startswith(b"filedesc://") else None


def read_archive(
    file: IO[bytes], url: str, modified_at: datetime, settings: CrawlSettings, byte_range: tuple[int, int] | None = None
) -> Iterator[Page | Miss]:
    """The pages whose records start in the range, and a miss for each damaged stretch.

    An offset is that of the record's compressed member. Where a member holds many records, as in a file that was
    gzipped whole, the record's place in the member's content is added.
    """
    size = file.seek(0, io.SEEK_END)
    start, end = byte_range or (0, size)
    file.seek(0)
    magic = compression_of(file.read(4))
    form = archive_format(_head(file, magic, 0)) or "warc"
    capture = partial(read_capture, path=url, modified_at=modified_at, limit=settings.max_page_bytes)
    member = _member_from(file, magic, form, start, end)
    empty = True
    while member and member.offset < end:
        records, after = _Records(member, form, url, capture), member.offset + 1
        try:
            for item in records.read(end=None if magic else end, midway=not magic and start > 0):
                empty = False
                yield item
            member = member.following()
        except DAMAGE as error:
            empty = False
            yield records.damage(Reason.TRUNCATED if isinstance(error, EOFError) else Reason.PARSE_ERROR)
            member = _member_from(file, magic, form, after, end) if magic else None
    if empty and (start, end) == (0, size):
        yield Miss(url, Reason.NO_TEXT, "the archive holds no page", None, url, 0)


def _head(file: IO[bytes], magic: bytes | None, offset: int) -> bytes:
    file.seek(offset)
    try:
        return io.BufferedReader(Member(file, magic, offset), 256).readline(MAX_LINE_BYTES)
    except DAMAGE:
        return b""


def _member_from(file: IO[bytes], magic: bytes | None, form: str, start: int, end: int) -> Member | None:
    if magic is None:
        # From the byte before, so that a line that starts in the previous range is not taken for a whole one.
        start = max(0, start - 1)
    while magic and start:
        found = find_magic(file, magic, start, end)
        if found is None:
            return None
        start = found
        if FIRST_LINES[form].match(_head(file, magic, found)):
            break
        start += 1
    file.seek(start)
    return Member(file, magic, start)


def _has_whole_body(record: Any) -> bool:
    """A record can be shorter than it says only because its header's line ends were converted."""
    length = record.http_headers.get_header("Content-Length", "") if record.http_headers else ""
    return length.isdecimal() and 0 < float(length) <= record.payload_length - record.raw_stream.limit


class _Lines(io.BufferedReader):
    def readline(self, size: int | None = -1, /) -> bytes:
        return super().readline(MAX_LINE_BYTES if size is None or size < 0 else min(size, MAX_LINE_BYTES))


class _Records:
    """The records of one member. Knows where it stands, so that damage can be placed."""

    def __init__(self, member: Member, form: str, url: str, capture: Capture) -> None:
        self._member, self._form, self._url, self._capture = member, form, url, capture
        self._stream = _Lines(member, BLOCK_BYTES)
        self._loader = ArcWarcRecordLoader(verify_http=False, arc2warc=False)
        self._offset = member.offset

    def read(self, end: int | None, midway: bool) -> Iterator[Page | Miss]:
        if midway:
            self._stream.readline()
        line, offset, stray = self._next_start()
        if stray is not None and not midway:
            yield self.damage(Reason.PARSE_ERROR)
        while line and (end is None or offset < end):
            self._offset = offset
            item = self._read_record(line)
            # Reading on before giving the page out lets a member's checksum be tested first.
            line, offset, stray = self._next_start()
            if item:
                yield item
            if stray:
                self._offset = stray
                yield self.damage(Reason.PARSE_ERROR if line else Reason.TRUNCATED)

    def damage(self, reason: Reason) -> Miss:
        detail = "the record is cut short" if reason is Reason.TRUNCATED else "the record is damaged"
        return Miss(f"{self._url}#offset={self._offset}", reason, detail, None, self._url, self._offset)

    def _read_record(self, line: bytes) -> Page | Miss | None:
        try:
            record = self._loader.parse_record_stream(self._stream, line, self._form)
        except (*DAMAGE, OSError):
            raise
        except Exception:  # warcio has no one error for a malformed header.
            record = None
        if record is None or record.length is None or not (record.length or self._stream.peek(1)):
            return self.damage(Reason.PARSE_ERROR if self._stream.peek(1) else Reason.TRUNCATED)
        item = self._capture(record, self._offset)
        while record.raw_stream.read(BLOCK_BYTES):
            pass
        if record.raw_stream.limit > 0 and record.rec_type != "arc_header" and not _has_whole_body(record):
            raise EOFError
        return item

    def _next_start(self) -> tuple[bytes, int, int | None]:
        """The next record's first line and offset, and the offset of any stray bytes before it.

        The line that a record ends in is not stray: some crawlers state lengths a few bytes short.
        """
        stray, at_start = None, self._stream.tell() == 0
        while True:
            offset = self._member.offset + self._stream.tell()
            line = self._stream.readline()
            if not line or FIRST_LINES[self._form].fullmatch(line):
                return line, offset, stray
            if line.strip() and at_start and stray is None:
                stray = offset
            at_start = True
