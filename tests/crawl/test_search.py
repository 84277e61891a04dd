import pytest

from crawl.records import CrawlError, Reason
from crawl.search import check_service, search


def searxng(handler):
    if handler.query.get("format") != "json":
        return "<html>"
    page = int(handler.query["pageno"])
    numbers = range(2 * page - 2, 2 * page + 1) if page <= 2 else []
    return {"results": [{"url": f"http://example.com/{number}"} for number in numbers], "unresponsive_engines": []}


def mediawiki(handler):
    if "sroffset" in handler.query:
        return {"batchcomplete": True, "query": {"search": [{"ns": 0, "title": "Who? A/B & é"}]}}
    query = {"general": {"articlepath": "/index.php/$1"}, "search": [{"ns": 0, "title": "Norvale (company)"}]}
    return {"continue": {"sroffset": 1, "continue": "-||siteinfo"}, "query": query}


@pytest.mark.parametrize(("limit", "results", "requests"), [(10, 5, 3), (4, 4, 2), (3, 3, 1)])
def test_searxng_is_paged_to_the_limit_or_the_end(site, quick, limit, results, requests):
    server = site({"/searx/search": searxng})
    targets = list(search(server.url + "/searx/?language=de", ["!Zap & :Co"], quick(search_results=limit)))
    assert [target.url for target in targets] == [f"http://example.com/{number}" for number in range(results)]
    assert [(request.query["q"], request.query["language"]) for request in server.requests] == [
        ("Zap & Co", "de")
    ] * requests


def test_service_that_repeats_a_page_is_left(site, quick):
    server = site({"/search": {"results": [{"url": "http://example.com/"}]}})
    assert (len(list(search(server.url, ["Norvale"], quick()))), len(server.requests)) == (1, 2)


def test_mediawiki_is_continued(site, quick):
    server = site({"/w/api.php": mediawiki})
    urls = [target.url for target in search(server.url + "/w/api.php", ["Norvale"], quick())]
    assert urls == [f"{server.url}/index.php/{title}" for title in ("Norvale_(company)", "Who%3F_A/B_%26_%C3%A9")]
    assert (
        server.requests[1].query.items() >= {"srsearch": "Norvale", "srwhat": "text", "continue": "-||siteinfo"}.items()
    )


@pytest.mark.parametrize(
    ("path", "reply", "reason", "words"),
    [
        ("/search", 403, Reason.HTTP_ERROR, "search.formats"),
        ("/search", 404, Reason.HTTP_ERROR, "404"),
        ("/search", 429, Reason.RATE_LIMITED, "429"),
        ("/search", "<html>", Reason.PARSE_ERROR, "JSON"),
        ("/search", {"results": []}, Reason.NO_RESULTS, "nothing"),
        ("/search", {"results": [], "unresponsive_engines": [["a", "timeout"]]}, Reason.SERVER_ERROR, "engines"),
        ("/api.php", {"query": {"search": []}}, Reason.NO_RESULTS, "nothing"),
        ("/api.php", {"error": {"code": "readapidenied", "info": "No."}}, Reason.HTTP_ERROR, "readapidenied"),
    ],
)
def test_each_failed_search_is_a_row(site, quick, path, reply, reason, words):
    server = site({path: reply})
    misses = list(search(server.url.replace("//", "//ann:secret@") + path + "?token=secret", ["A", "B"], quick()))
    assert [(miss.url, miss.reason) for miss in misses] == [(f"{server.url}{path}?q={name}", reason) for name in "AB"]
    assert words in misses[0].detail


def test_service_is_checked_before_the_run(quick):
    check_service("wikipedia:de", quick())
    with pytest.raises(CrawlError, match="SearXNG"):
        check_service("wikpedia", quick())
    with pytest.raises(CrawlError, match="--allow-host localhost"):
        check_service("http://localhost/", quick())
