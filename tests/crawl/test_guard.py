import socket

import pytest

from crawl.discover import discover, seed
from crawl.fetch import fetch_all
from crawl.guard import allowed_names, is_public
from crawl.records import CrawlError, Reason, Target

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"""


def test_classification():
    assert not [address for address in PRIVATE.split() if is_public(address)]
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]))


def test_allowed_host_may_be_written_with_a_port_or_as_a_url():
    values = ["Wiki.Corp:8080", "http://127.0.0.1:9/x", "::1", "[fd00::1]:80"]
    assert allowed_names(values) == {"wiki.corp", "127.0.0.1", "::1", "fd00::1"}
    with pytest.raises(CrawlError, match="allow-host"):
        allowed_names(["a, b"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_not_fetched_by_default(site, quick, host):
    server = site({"/": "page"})
    [miss] = fetch_all([Target(f"http://{host}:{server.server_port}/")], quick(allow_hosts=()))
    assert (miss.reason, server.requests) == (Reason.BLOCKED_ADDRESS, [])
    assert "--allow-host" in miss.detail


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_redirect_is_guarded(site, quick, path):
    private = site({"/": "page"}, "127.0.0.2")
    server = site({path: (302, "", {"Location": private.url})})
    [miss] = fetch_all([Target(server.url + "/")], quick(allow_hosts=("127.0.0.1",)))
    assert (miss.reason, private.requests) == (Reason.BLOCKED_ADDRESS, [])


def test_sitemap_of_an_index_is_guarded(site, quick):
    private = site({}, "127.0.0.2")
    server = site({"/": f"<sitemapindex><sitemap><loc>{private.url}/s.xml</loc></sitemap></sitemapindex>"})
    settings = quick(allow_hosts=("127.0.0.1",))
    [miss] = discover([seed(server.url, settings)], settings)
    assert (miss.reason, private.requests) == (Reason.BLOCKED_ADDRESS, [])


def test_the_address_checked_is_the_address_connected_to(site, quick, monkeypatch):
    """A name whose answer changes, with one loopback address standing in for a public one."""
    server = site({"/robots.txt": (404, "", {"Connection": "close"}), "/": "page"})
    answers, lookup = ["127.0.0.1"], socket.getaddrinfo

    def changing(host, *args, **kwargs):
        return lookup((answers or ["127.0.0.2"]).pop() if host == "fickle.test" else host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", changing)
    monkeypatch.setattr("crawl.guard.is_public", lambda address: address == "127.0.0.1")
    [miss] = fetch_all([Target(f"http://fickle.test:{server.server_port}/")], quick(allow_hosts=()))
    assert (miss.reason, server.paths) == (Reason.BLOCKED_ADDRESS, ["/robots.txt"])
