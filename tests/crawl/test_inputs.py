import gzip
import json
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.inputs import split_file
from crawl.records import Page, Reason, Target

A, B = "http://example.com/a,1", "https://example.org/b?x=1;y=2"
LISTS = {
    "clean": f"{A}\n{B}\n".encode(),
    "Windows": f"\ufeff{A}\r\n\r\n  {B}  \r\n".encode(),
    "old Mac": f"{A}\r{B}".encode(),
    "UTF-16": f"{A}\r\n{B}\r\n".encode("utf-16"),
    "gzipped": gzip.compress(f"{A}\n{B}".encode()),
    "comments": f"# Pages to read each night.\n{A}\n#{A}2\n{B}".encode(),
    "quoted": f'"{A}",\n,\n"{B}",\n'.encode(),
    "header": f"URL\n{A}\n{B}".encode(),
    "table": f'Our sources\n\nName,Url\nFirst,"{A}"\n,\nIt is the second.,{B}\n'.encode(),
    "semicolons": f'link;note\n{A};x\n"{B}";y\n'.encode(),
}


@pytest.mark.parametrize("form", LISTS)
def test_url_list_as_people_save_it(read_bytes, form):
    assert read_bytes(LISTS[form]) == [Target(A), Target(B)]


def test_mistyped_line_of_a_list_is_a_row(read_bytes):
    _, miss, feed = read_bytes(f"{A}\nexample.com/c\nhttp://example.com/feed.xml".encode())
    assert (miss.url, miss.reason, feed.expand) == ("example.com/c", Reason.BAD_URL, True)


@pytest.mark.parametrize(
    ("name", "text", "content_type"),
    [
        ("note.txt", f"Norvale makes drones.\n{A}\n{B}\n", "text/plain"),
        ("note.txt", f"{A} is the home of Norvale", "text/plain"),
        ("note.md", "# Norvale\n\nx < y", "text/plain"),
        ("empty.txt", "", "text/plain"),
        ("saved", "\n<!DOCTYPE html><p>Norvale</p>", "text/html"),
        ("page.HTM", "Norvale <b>makes</b> drones", "text/html"),
        ("page.xhtml", "<?xml version='1.0'?><!-- <rss> --><html/>", "text/html"),
    ],
)
def test_one_document(read_bytes, name, text, content_type):
    for [page] in (read_bytes(text.encode(), name), read_bytes(gzip.compress(text.encode()), name + ".gz")):
        assert (page.body, page.content_type) == (text.encode(), content_type)


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("paper", b"%PDF-1.7", Reason.NOT_TEXT),
        ("picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", Reason.NOT_TEXT),
        ("style.css", b"p { color: red }", Reason.NOT_TEXT),
        ("data.json", b'{\n "a": 1\n}', Reason.NOT_TEXT),
        ("names.csv", b"name\nNorvale", Reason.NOT_TEXT),
        ("dense.xml", b"<urlset>" + b"<a/>" * 4_000_000, Reason.TOO_LARGE),
        ("bomb.txt.gz", gzip.compress(b"a " * 2**19) * 1000, Reason.TOO_LARGE),
        ("cut.txt.gz", gzip.compress(b"Norvale makes drones.")[:-9], Reason.TRUNCATED),
    ],
    ids=range(8),
)
def test_file_without_a_document(read_bytes, name, data, reason):
    [miss] = read_bytes(data, name)
    assert (miss.url, miss.reason) == (f"file:///{name}", reason)


def test_jsonl_documents(read_bytes):
    rows = [
        {
            "URL": "HTTP://ann:secret@Example.com",
            "Text": "诺维尔",
            "title": "T",
            "captured_at": "2024-05-01T02:00+02:00",
        },
        {"id": 7, "html": "<p>a</p>"},
        {"text": "half a pair \ud800"},
        {"body": "elsewhere"},
        {"text": "x" * 1000},
        [],
    ]
    data = ("\ufeff" + "\r\n".join(map(json.dumps, rows)) + '\n\n{"text": "cut').encode()
    first, second, third, *misses = read_bytes(data, "d", max_page_bytes=100)
    assert (first.url, first.body.decode(), first.title, first.captured_at.hour) == (
        "http://example.com/",
        "诺维尔",
        "T",
        0,
    )
    assert (second.url, second.content_type) == ("file:///d#id=7", "text/html; charset=utf-8")
    assert (third.url, third.body) == ("file:///d#line=3", b"half a pair ?")
    assert [miss.reason for miss in misses] == [
        Reason.NO_TEXT,
        Reason.TOO_LARGE,
        Reason.PARSE_ERROR,
        Reason.PARSE_ERROR,
    ]
    assert (misses[-1].url, data[misses[-1].archive_offset :]) == ("file:///d#line=8", b'{"text": "cut')


def test_jsonl_with_a_bad_first_line(read_bytes):
    miss, page = read_bytes(b'Export\n{"text": "a"}', "d.jsonl")
    assert (miss.reason, page.body) == (Reason.PARSE_ERROR, b"a")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(min_size=1, max_size=9), min_size=1, max_size=8), st.integers(1, 60), st.booleans())
def test_jsonl_ranges_give_each_line_once(read_bytes, texts, chunk, gzipped):
    data = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    data = gzip.compress(data) if gzipped else data
    found = [item for part in split_file(BytesIO(data), len(data), chunk) for item in read_bytes(data, byte_range=part)]
    assert found == read_bytes(data)
    assert [page.body.decode() for page in found if isinstance(page, Page)] == texts


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("urls.csv", f'"{A}",Norvale\n{B},Brimlow Labs\n'),
        ("urls.csv", f"{A}\n{B}\n"),
        ("urls.csv", f'name,address,url\nNorvale,"1 Main St\nTartu","{A}"\nBrimlow,,{B}\n'),
        ("urls.csv", f"Name\tWebsite\nNorvale\t{A}\nBrimlow\t{B}\n"),
        ("urls.txt", f"{A}  # the news\n{B} #2\n"),
    ],
    ids=range(5),
)
def test_what_stands_beside_a_url_is_no_part_of_it(read_bytes, name, text):
    assert read_bytes(text.encode(), name) == [Target(A), Target(B)]


def test_unclosed_quotation_mark_in_a_url_table_is_a_row(read_bytes):
    target, miss = read_bytes(f'url,note\n{B},"open\n{B}2,x\n'.encode(), "urls.csv")
    assert (target, miss.reason) == (Target(B), Reason.PARSE_ERROR)
    assert "quotation mark" in miss.detail


def test_id_written_with_a_point_names_the_same_document(read_bytes):
    [page] = read_bytes(b'{"id": 7.0, "text": "Norvale grew."}', "docs.jsonl")
    assert page.url == "file:///docs.jsonl#id=7"
