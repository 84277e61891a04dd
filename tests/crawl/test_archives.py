import gzip
from datetime import UTC, datetime
from io import BytesIO
from itertools import accumulate

import lz4.frame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.inputs import split_file
from crawl.records import Miss, Page, Reason

PACKINGS = {"plain": bytes, "gzip": lambda data: gzip.compress(data, mtime=0), "lz4": lz4.frame.compress}
ARC_HEADER = (
    b"filedesc://a.arc 0.0.0.0 20240501000000 text/plain 65\n"
    b"1 0 test\nURL IP-address Archive-date Content-type Archive-length\n\n"
)


def http(body, status=200, headers="Content-Type: text/html"):
    return f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n".encode() + body


def warc(url, block, kind="response", content_type="application/http"):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-01T10:00:00Z\r\n"
    return f"{head}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def arc(url, block):
    return f"{url} 0.0.0.0 20240501100000 text/html {len(block)}\n".encode() + block + b"\n"


def records(count, packing="plain", write=warc):
    pages = [write(f"http://example.com/{n}", http(f"<p>page {n}</p>\n".encode() * (n + 1))) for n in range(count)]
    return [PACKINGS[packing](record) for record in ([ARC_HEADER] if write is arc else []) + pages]


@pytest.mark.parametrize("write", [warc, arc])
@pytest.mark.parametrize("packing", PACKINGS)
def test_pages_have_their_file_offset_and_date(read_bytes, packing, write):
    parts = records(3, packing, write)
    pages = read_bytes(b"".join(parts), "crawl")
    assert [page.archive_offset for page in pages] == [0, *accumulate(map(len, parts))][-4:-1]
    assert (pages[0].url, pages[0].body, pages[0].archive_path) == (
        "http://example.com/0",
        b"<p>page 0</p>\n",
        "file:///crawl",
    )
    assert pages[0].captured_at == datetime(2024, 5, 1, 10, tzinfo=UTC)


def test_file_gzipped_whole_equals_the_plain_file(read_bytes):
    data = b"".join(records(3))
    assert read_bytes(gzip.compress(data)) == read_bytes(data)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.sampled_from(list(PACKINGS)), st.sampled_from([warc, arc]), st.integers(20, 900), st.booleans())
def test_ranges_give_each_record_once(read_bytes, packing, write, chunk, whole):
    data = PACKINGS[packing](b"".join(records(6, write=write))) if whole else b"".join(records(6, packing, write))
    ranges = split_file(BytesIO(data), len(data), chunk)
    assert len(ranges) == -(-len(data) // chunk)
    found = [item for part in ranges for item in read_bytes(data, byte_range=part)]
    assert (len(found), found) == (6, read_bytes(data))


@pytest.mark.parametrize("packing", PACKINGS)
def test_last_record_cut_anywhere_gives_the_others_and_a_row(read_bytes, packing):
    *good, last = records(3, packing)
    for kept in range(1, len(last) - 4):
        *pages, miss = read_bytes(b"".join(good) + last[:kept], "cut")
        assert [type(page) for page in pages] == [Page, Page]
        assert (miss.reason, miss.archive_path, miss.archive_offset) == (
            Reason.TRUNCATED,
            "file:///cut",
            len(b"".join(good)),
        )


@pytest.mark.parametrize("packing", ["plain", "gzip"])
def test_reading_goes_on_after_damage(read_bytes, packing):
    first, second, third = records(3, packing)
    damaged = b"junk" + second[4:] if packing == "plain" else second[:-8] + bytes(8)
    before, miss, after = read_bytes(first + damaged + third)
    assert (before.url, after.url) == ("http://example.com/0", "http://example.com/2")
    assert (miss.reason, miss.archive_offset) == (Reason.PARSE_ERROR, len(first))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(list(PACKINGS)), st.sampled_from([warc, arc]), st.integers(0, 999), st.binary(max_size=8))
def test_no_damage_raises_or_goes_without_a_row(read_bytes, packing, write, place, junk):
    data = b"".join(records(4, packing, write))
    place %= len(data)
    assert {type(item) for item in read_bytes(data[:place] + junk + data[place + 4 :])} in (
        {Page},
        {Miss},
        {Page, Miss},
    )


def test_encoded_bodies_and_converted_text(read_bytes):
    packed, encoded = gzip.compress(b"text"), "Content-Encoding: gzip"
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    blocks = [http(chunked, 200, f"{encoded}\r\nTransfer-Encoding: chunked"), http(b"text", 200, encoded)]
    data = b"".join(warc("<http://ann:secret@example.com>", block) for block in blocks)
    pages = read_bytes(data + warc("http://example.com", b"text", "conversion", "text/plain"))
    assert [(page.url, page.body) for page in pages] == [("http://example.com/", b"text")] * 3
    assert pages[2].content_type == "text/plain; charset=utf-8"


@pytest.mark.parametrize(
    ("block", "kind", "reason"),
    [
        (http(b"", 410), "response", Reason.GONE),
        (http(b"", 301), "response", Reason.REDIRECT),
        (http(b""), "revisit", Reason.REVISIT),
        (http(b"%PDF", 200, "Content-Type: application/pdf"), "response", Reason.NOT_TEXT),
        (http(bytes(2000)), "response", Reason.TOO_LARGE),
        (http(gzip.compress(bytes(2000)), 200, "Content-Encoding: gzip"), "response", Reason.TOO_LARGE),
        (b"GET / HTTP/1.1\r\n\r\n", "request", Reason.NO_TEXT),
    ],
    ids=range(7),
)
def test_record_without_a_page(read_bytes, block, kind, reason):
    [miss] = read_bytes(warc("http://example.com/", block, kind), max_page_bytes=1000)
    assert (miss.reason, miss.archive_offset) == (reason, 0)
