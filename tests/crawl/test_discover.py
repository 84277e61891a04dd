import gzip
import json
from dataclasses import replace

import pytest

from crawl.discover import discover, seed
from crawl.fetch import fetch_all
from crawl.records import CrawlError, Reason, Target

INDEX = "/CC-MAIN-2026-30-index"


def found(value, settings):
    return list(discover([seed(value, settings)], settings))


def sitemap(root, *links):
    entry = "url" if root == "urlset" else "sitemap"
    return f"<{root}>{''.join(f'<{entry}><loc>{link}</loc></{entry}>' for link in links)}</{root}>"


def record(url):
    block = f"HTTP/1.1 200 OK\r\n\r\n<p>{url}</p>"
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}"
    return gzip.compress(f"{head}\r\n\r\n{block}\r\n\r\n".encode(), mtime=0)


def test_plain_page_is_fetched_once_and_conditionally(site, quick):
    server = site({"/": lambda h: 304 if h.headers["If-None-Match"] else (200, "<p>page</p>", {"ETag": '"1"'})})
    [page] = found(server.url, quick())
    assert (page.body, server.paths) == (b"<p>page</p>", ["/robots.txt", "/"])
    [miss] = discover([replace(seed(server.url, quick()), etag=page.etag)], quick())
    assert miss.reason is Reason.NOT_MODIFIED


def test_index_with_a_cycle_a_gzipped_a_text_and_a_broken_sitemap(site, quick):
    server = site({"/": sitemap("sitemapindex", "/", "/one", "/two", "/broken"), "/broken": 500})
    server.routes["/one"] = gzip.compress(sitemap("urlset", "/a", "/b").encode())
    server.routes["/two"] = f"{server.url}/b\n{server.url}/c\nhttp://127.0.0.2/d"
    *targets, miss = found(server.url.replace("//", "//ann:secret@"), quick())
    assert [(target.url[-2:], bool(target.auth)) for target in targets] == [("/a", 1), ("/b", 1), ("/c", 1), ("/d", 0)]
    assert (miss.url, miss.reason) == (server.url + "/broken", Reason.SERVER_ERROR)


def test_endless_feed_stops_at_the_limit(site, quick):
    def feed(handler):
        page = int(handler.query.get("page", 0))
        return f"<feed><link rel='next' href='?page={page + 1}'/><entry><link href='/{page}'/></entry></feed>"

    server = site({"/feed": feed})
    *targets, miss = found(server.url + "/feed", quick(max_discovered=3))
    assert (targets, miss.reason) == ([Target(f"{server.url}/{page}") for page in range(3)], Reason.LIMIT_REACHED)


def test_endless_indexes_stop_at_the_limit(site, quick, monkeypatch):
    monkeypatch.setattr("crawl.discover.MAX_LISTINGS", 5)
    server = site({"/": lambda handler: sitemap("sitemapindex", f"?n={handler.query.get('n')}x")})
    assert ([miss.reason for miss in found(server.url, quick())], len(server.paths)) == ([Reason.LIMIT_REACHED], 6)


def test_delay_holds_from_discovery_to_fetching(site, quick):
    server, settings = site({"/": sitemap("urlset", "/a"), "/a": "page"}), quick(delay=0.15)
    [page] = fetch_all(found(server.url, settings), settings)
    assert (page.body, min(server.gaps) > 0.12) == (b"page", True)


def test_archive_at_a_url(site, quick):
    server = site({"/a.warc.gz": record("http://example.com/a") + record("http://example.com/b")})
    pages = found(server.url + "/a.warc.gz", quick())
    assert [(page.url[-1], page.archive_path) for page in pages] == [(end, server.url + "/a.warc.gz") for end in "ab"]


@pytest.mark.parametrize("value", ["http://ann:secret@exa mple/", "commoncrawl:"])
def test_malformed_input_is_refused(quick, value):
    with pytest.raises(CrawlError) as error:
        seed(value, quick())
    assert "secret" not in str(error.value)


@pytest.fixture
def common_crawl(site, quick):
    """Three index pages, the second of them empty, over one archive."""
    a, b = "http://example.com/a", "http://example.com/b"
    captures = [(a, "1", "200"), (a, "2", "200"), (a + "/moved", "1", "301"), (b, "1", "200")]
    archive, rows = b"", []
    for url, time, status in captures:
        place = {"filename": "data/x.warc.gz", "offset": str(len(archive)), "length": str(len(record(url)))}
        rows.append(json.dumps({"url": url, "timestamp": time, "status": status} | place))
        archive += record(url)

    def index(handler):
        if handler.query["url"] != "example.com/*":
            return 404, {"message": "No Captures found"}
        if handler.query.get("showNumPages") == "true":
            return {"pages": 3, "pageSize": 5, "blocks": 12}
        return {"0": "\n".join(rows[:3]), "1": 404, "2": rows[3]}.get(handler.query["page"], 400)

    def ranges(handler):
        first, last = map(int, handler.headers["Range"].removeprefix("bytes=").split("-"))
        return 206, archive[first : last + 1]

    crawls = json.dumps([{"id": "CC-MAIN-2026-30"}, {"id": "CC-MAIN-2026-26"}])
    server = site({"/collinfo.json": crawls, INDEX: index, "/data/x.warc.gz": ranges})
    return server, quick(commoncrawl_index=server.url, commoncrawl_data=server.url), json.loads(rows[1])


@pytest.mark.parametrize("start", ["commoncrawl:", "commoncrawl:CC-MAIN-2026-30:", "{}" + INDEX + "?url="])
def test_common_crawl_gives_each_pages_newest_capture(common_crawl, start):
    server, settings, newest = common_crawl
    a, b = fetch_all(found(start.format(server.url) + "example.com/*", settings), settings)
    assert (a.body, b.body) == (b"<p>http://example.com/a</p>", b"<p>http://example.com/b</p>")
    assert (a.archive_path, a.archive_offset) == (server.url + "/data/x.warc.gz", int(newest["offset"]))


@pytest.mark.parametrize(
    ("index", "reason"), [(404, Reason.NO_RESULTS), (503, Reason.SERVER_ERROR), ("<html>", Reason.PARSE_ERROR)]
)
def test_common_crawl_index_fails(common_crawl, index, reason):
    server, settings, _ = common_crawl
    server.routes[INDEX] = index
    assert [miss.reason for miss in found("commoncrawl:example.com/*", settings)] == [reason]


@pytest.mark.parametrize("archive", [404, "the whole file"])
def test_failed_range_read_retracts_nothing(common_crawl, archive):
    server, settings, _ = common_crawl
    server.routes["/data/x.warc.gz"] = archive
    misses = fetch_all(found("commoncrawl:example.com/*", settings), settings)
    assert [miss.reason for miss in misses] == [Reason.HTTP_ERROR] * 2
