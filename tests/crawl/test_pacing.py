import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from crawl.fetch import fetch_all
from crawl.pacing import MAX_FAILURES_IN_A_ROW, retry_after
from crawl.records import Page, Reason, Target
from crawl.sites import WAITING_ITEMS
from crawl.urls import shard_of

DELAY = 0.15
# On a busy machine the server may note a request late.
LEAST_GAP = DELAY * 0.8


def pages(server, count, path="/"):
    return [Target(f"{server.url}{path}?n={number}") for number in range(count)]


def test_sites_are_fetched_together_each_at_its_pace(site, quick):
    everyone = threading.Barrier(4, timeout=5)
    servers = [site({"/": lambda _: f"page {everyone.wait()}"}, f"127.0.0.{number}") for number in range(1, 5)]
    items = list(fetch_all([target for server in servers for target in pages(server, 3)], quick(delay=DELAY)))
    assert [type(item) for item in items] == [Page] * 12
    assert min(gap for server in servers for gap in server.gaps) > LEAST_GAP


def test_crawl_delay_is_kept(site, quick):
    server = site({"/robots.txt": f"User-agent: *\nCrawl-delay: {DELAY}", "/": "page"})
    list(fetch_all(pages(server, 2), quick()))
    assert min(server.gaps) > LEAST_GAP


@pytest.mark.parametrize("shards", [1, 64])
def test_redirects_keep_the_delay_of_their_destination(site, quick, shards):
    popular = site({"/": "page"}, "127.0.0.2")
    shortener = site({"/": (301, "", {"Location": popular.url})})
    groups, items = {}, []
    for target in pages(popular, 2) + pages(shortener, 2):
        groups.setdefault(shard_of(target, shards), []).append(target)
    for shard, targets in groups.items():
        items += fetch_all(targets, quick(delay=DELAY), shard, shards)
    handed_on = [item for item in items if isinstance(item, Target)]
    assert len(handed_on) == (0 if shards == 1 else 2)
    items += fetch_all(handed_on, quick(delay=DELAY), resumed=True)
    assert len({item.url for item in items if isinstance(item, Page)}) == 4
    assert min(popular.gaps) > LEAST_GAP


def test_retry_waits_as_asked(site, quick):
    server = site({"/": [(429, "", {"Retry-After": "1"}), lambda _: None, "page"]})
    [page] = fetch_all(pages(server, 1), quick())
    assert (page.body, server.gaps[1] >= 1) == (b"page", True)


def test_site_that_asks_for_a_long_wait_is_left_alone(site, quick):
    server = site({"/": (503, "", {"Retry-After": "3600"})})
    reasons = [miss.reason for miss in fetch_all(pages(server, 2), quick())]
    assert (reasons, server.paths) == ([Reason.SERVER_ERROR, Reason.HOST_UNAVAILABLE], ["/robots.txt", "/"])


def test_retry_after_forms():
    assert retry_after(format_datetime(datetime.now(UTC) + timedelta(seconds=100), True)) == pytest.approx(100, abs=5)
    assert [retry_after(value) for value in ("7", "-1", "nan", "soon", "Mon, 01 Jan 2001 00:00:00 GMT")] == [
        7,
        0,
        0,
        0,
        0,
    ]


def test_retries_are_bounded_for_a_page_and_for_a_site(site, quick):
    server = site({"/": 500})
    assert {miss.reason for miss in fetch_all(pages(server, 50), quick())} == {Reason.SERVER_ERROR}
    assert sum(request.query == {"n": "0"} for request in server.requests) == 3
    assert len(server.requests) < 65


def test_dead_site_is_given_up_with_a_row_for_each_page(site, quick):
    server = site({"/": lambda _: None})
    reasons = [miss.reason for miss in fetch_all(pages(server, MAX_FAILURES_IN_A_ROW + 5), quick())]
    assert reasons == [Reason.CONNECTION_ERROR] * MAX_FAILURES_IN_A_ROW + [Reason.HOST_UNAVAILABLE] * 5


def test_fetching_waits_for_its_reader_and_stops_with_it(site, quick):
    server = site({"/": "page"})
    items = fetch_all(pages(server, 500), quick())
    next(items)
    time.sleep(0.4)
    items.close()
    for thread in [thread for thread in threading.enumerate() if thread.name == "fetch"]:
        thread.join(5)
        assert not thread.is_alive()
    assert len(server.requests) < WAITING_ITEMS + 5
