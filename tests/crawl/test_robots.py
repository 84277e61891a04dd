import pytest

from crawl.fetch import fetch_all
from crawl.records import Page, Reason, Target
from crawl.robots import MAX_ROBOTS_BYTES, Robots

CLOSED = "User-agent: *\nDisallow: /\n"


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        (CLOSED + "Allow: /open", "/open/a", True),
        ("User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b", False),
        ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", True),
        ("User-agent: *\nDisallow: /*.php$", "/x.php", False),
        ("User-agent: *\nDisallow: /*.php$", "/x.php?y", True),
        (CLOSED + "User-agent: SOIE/2.0\nDisallow: /a", "/b", True),
        ("User-agent: so\nDisallow: /\nUser-agent: crawler\nDisallow: /", "/", True),
        ("User-agent: soie\nDisallow: /a\n\nUser-agent: x\nAllow: /\n\nUser-agent: soie\nDisallow: /b", "/b", False),
        ("User-agent: soie\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/a", False),
        ("\ufeffuser-agent: *\rdisallow: /é # why", "/%C3%A9", False),
    ],
)
def test_rules(rules, path, allowed):
    assert Robots.parse(rules.encode(), "soie/0.1 (crawler)").allows("http://example.com" + path) is allowed


@pytest.mark.parametrize(
    ("robots", "reason"),
    [
        (CLOSED, Reason.ROBOTS_DISALLOWED),
        (CLOSED + "#" * 2 * MAX_ROBOTS_BYTES, Reason.ROBOTS_DISALLOWED),
        ((301, "", {"Location": "/rules"}), Reason.ROBOTS_DISALLOWED),
        (503, Reason.ROBOTS_UNREACHABLE),
        (429, Reason.ROBOTS_UNREACHABLE),
        (lambda handler: None, Reason.CONNECTION_ERROR),
        ("User-agent: *\nCrawl-delay: 86400", Reason.HOST_UNAVAILABLE),
    ],
    ids=["closed", "long", "moved", "down", "limited", "hangs up", "a page a day"],
)
def test_page_is_not_asked_for(site, quick, robots, reason):
    server = site({"/robots.txt": robots, "/rules": CLOSED, "/": "page"})
    [miss] = fetch_all([Target(server.url + "/")], quick())
    assert miss.reason is reason
    assert "/" not in server.paths


@pytest.mark.parametrize("robots", [404, 403, "", (302, "", {"Location": "/robots.txt"})])
def test_unavailable_file_allows_all_and_is_read_once(site, quick, robots):
    server = site({"/robots.txt": robots, "/a": "a", "/b": "b"})
    pages = list(fetch_all([Target(server.url + "/a"), Target(server.url + "/b")], quick()))
    assert [type(page) for page in pages] == [Page, Page]
    assert server.paths == ["/robots.txt", "/a", "/b"]


def test_rules_of_a_redirects_destination_hold(site, quick):
    closed = site({"/robots.txt": CLOSED}, "127.0.0.2")
    server = site({"/": (301, "", {"Location": closed.url + "/a"})})
    [miss] = fetch_all([Target(server.url + "/")], quick())
    assert (miss.reason, closed.paths) == (Reason.ROBOTS_DISALLOWED, ["/robots.txt"])
