import gzip
import socket
import time
from dataclasses import replace

import pytest

from crawl.fetch import fetch_all
from crawl.records import Reason, Target
from crawl.urls import target_of

GZIPPED = {"Content-Encoding": "gzip"}


def drip(start):
    def route(handler):
        handler.wfile.write(start)
        for _ in range(300):
            handler.wfile.write(b"x")
            time.sleep(0.1)

    return route


def cut_short(handler):
    handler.answer(200, "half", {"Content-Length": 100})


BAD = {
    "pdf": ((200, b"%PDF-1.7", {"Content-Type": "application/pdf"}), Reason.NOT_TEXT),
    "million rows": ("<table>" + "<tr><td>1</td></tr>" * 1_000_000, Reason.TOO_LARGE),
    "gzip bomb": ((200, gzip.compress(bytes(2**20)) * 1000, GZIPPED), Reason.TOO_LARGE),
    "false gzip": ((200, "plain", GZIPPED), Reason.PARSE_ERROR),
    "slow body": (drip(b"HTTP/1.1 200 OK\r\n\r\n"), Reason.TIMEOUT),
    "slow header": (drip(b"HTTP/1.1 200 OK\r\nX-Slow: "), Reason.TIMEOUT),
    "cut short": (cut_short, Reason.CONNECTION_ERROR),
    "loop": ((302, "", {"Location": "/bad"}), Reason.TOO_MANY_REDIRECTS),
    "endless redirects": (lambda h: (302, "", {"Location": f"?n={h.query.get('n')}x"}), Reason.TOO_MANY_REDIRECTS),
    "redirect to a file": ((302, "", {"Location": "file:///notes.txt"}), Reason.BAD_URL),
    "redirect to nowhere": (302, Reason.HTTP_ERROR),
    "unasked 304": (304, Reason.HTTP_ERROR),
    "403": (403, Reason.HTTP_ERROR),
    "404": (404, Reason.NOT_FOUND),
    "410": (410, Reason.GONE),
    "429": (429, Reason.RATE_LIMITED),
    "503": (503, Reason.SERVER_ERROR),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_page_gives_its_reason_quickly_and_the_next_succeeds(site, quick, case):
    route, reason = BAD[case]
    server, started = site({"/bad": route, "/good": (200, gzip.compress(b"good"), GZIPPED)}), time.monotonic()
    settings = quick(timeout=1) if reason is Reason.TIMEOUT else quick()
    bad, good = fetch_all([Target(server.url + "/bad"), Target(server.url + "/good")], settings)
    assert (bad.url, bad.reason, good.body) == (server.url + "/bad", reason, b"good")
    assert time.monotonic() - started < 10


def test_refused_connection(site, quick):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        [miss] = fetch_all([Target(f"http://127.0.0.1:{silent.getsockname()[1]}/")], quick())
    assert (miss.reason, "refused" in miss.detail) == (Reason.CONNECTION_ERROR, True)


def test_redirected_page_keeps_its_identity(site, quick):
    location = "/né w#top".encode().decode("latin-1")
    server = site(
        {
            "/old": (301, "", {"Location": location}),
            "/n%C3%A9%20w": (200, "é", {"Content-Type": "text/html; charset=utf-8"}),
        }
    )
    [page] = fetch_all([Target(server.url + "/old")], quick())
    assert (page.url, page.final_url) == (server.url + "/old", server.url + "/n%C3%A9%20w")
    assert (page.body, page.content_type) == ("é".encode(), "text/html; charset=utf-8")
    assert all(request.headers["User-Agent"].startswith("soie/") for request in server.requests)


def test_conditions_go_only_to_the_address_that_set_them(site, quick):
    validators = {"ETag": '"1"', "Last-Modified": "Mon, 01 Jun 2026 00:00:00 GMT"}

    def conditional(handler):
        return 304 if handler.headers["If-Modified-Since"] else (200, handler.path, validators)

    moves = [(302, "", {"Location": path}) for path in ("/a", "/a", "/b")]
    server = site({"/": moves, "/a": conditional, "/b": conditional})
    target = Target(server.url + "/")
    [page] = fetch_all([target], quick())
    target = replace(target, etag=page.etag, last_modified=page.last_modified, final_url=page.final_url)
    assert next(fetch_all([target], quick())).reason is Reason.NOT_MODIFIED
    assert server.requests[-1].headers["If-None-Match"] == '"1"'
    assert next(fetch_all([target], quick())).body == b"/b"


def test_credentials_go_to_their_origin_alone(site, quick, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ann password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    other = site({"/": "page"})
    server = site({"/": (302, "", {"Location": "/next"}), "/next": (302, "", {"Location": other.url})})
    [page] = fetch_all([target_of(server.url.replace("//", "//ann:secre%74@"))], quick())
    assert {request.headers["Authorization"] for request in server.requests} == {"Basic YW5uOnNlY3JldA=="}
    assert {request.headers["Authorization"] for request in other.requests} == {None}
    assert (page.url, page.final_url) == (server.url + "/", other.url + "/")
