"""From a remote input to the pages that it is, lists or holds."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from crawl import commoncrawl
from crawl.client import Client
from crawl.fetch import page_of
from crawl.guard import allowed_names
from crawl.inputs import Format, read_file, sniff
from crawl.listings import MAX_LISTING_BYTES
from crawl.members import compression_of
from crawl.records import CrawlError, Failed, Item, Miss, Reason, Target
from crawl.settings import MB, CrawlSettings
from crawl.sites import map_by_site
from crawl.transport import Reply, Wanted
from crawl.urls import COMMON_CRAWL, origin_of, target_of

MAX_LISTINGS = 1000
"""Sitemaps or feed pages read for one input."""
BULK_FILE = re.compile(r"\.(warc|wet|arc|jsonl)(\.gz|\.lz4)?(\?|$)", re.IGNORECASE)
BULK = Wanted(max_bytes=8192 * MB, timeout=3600)


def seed(value: str, settings: CrawlSettings) -> Target:
    """A remote input as a target for `discover`. Asks nothing of the network."""
    allowed_names(settings.allow_hosts)
    target = target_of(commoncrawl.query_url(value, settings) if value.startswith(COMMON_CRAWL) else value, expand=True)
    if isinstance(target, Miss):
        raise CrawlError(f"cannot fetch {target.url!r}: {target.detail}")
    return target


def discover(targets: Iterable[Target], settings: CrawlSettings) -> Iterator[Item]:
    """Targets for the pages that the inputs list, and the pages that they are or hold. Call it on one worker."""
    with closing(Client(settings)) as client:
        yield from map_by_site(partial(_walk, client=client), targets, client)
        client.rest()


def _walk(root: Target, client: Client) -> Iterator[Item]:
    """Follows one input through its indexes and next pages, each once, as far as the limits."""
    waiting, seen, pages = deque([root]), {root.url}, 0
    for _ in range(MAX_LISTINGS):
        for item in _open(waiting.popleft(), client):
            if not isinstance(item, Target):
                yield item
            elif item.url not in seen and not (item.expand and len(waiting) >= MAX_LISTINGS):
                seen.add(item.url)
                if item.expand:
                    waiting.append(item)
                elif (pages := pages + 1) > client.settings.max_discovered:
                    yield Miss(root.url, Reason.LIMIT_REACHED, f"took the first {pages - 1:,} pages (max_discovered)")
                    return
                else:
                    yield item
        if not waiting:
            return
    yield Miss(root.url, Reason.LIMIT_REACHED, f"read the first {MAX_LISTINGS:,} sitemaps or feed pages")


def _open(target: Target, client: Client) -> Iterator[Item]:
    settings = client.settings
    try:
        if commoncrawl.is_query(target.url):
            yield from commoncrawl.captures(target, client)
            return
        listing = Wanted(max(MAX_LISTING_BYTES, settings.max_page_bytes), settings.timeout)
        reply = client.get(target, BULK if BULK_FILE.search(target.url) else listing)
    except Failed as failure:
        yield Miss(target.url, failure.reason, failure.detail)
        return
    with reply.body:
        if _is_page(reply):
            yield page_of(target, reply, settings)
            return
        # Links are relative to where a listing ended up. Documents are named after what the user asked for.
        name = reply.url if sniff(reply.body) is Format.LISTING else target.url
        for item in read_file(reply.body, name, reply.captured_at, settings):
            if isinstance(item, Target) and not item.auth and origin_of(item.url) == origin_of(target.url):
                item = replace(item, auth=target.auth)
            yield item


def _is_page(reply: Reply) -> bool:
    form = sniff(reply.body)
    reply.body.seek(0)
    compressed = compression_of(reply.body.read(4))
    reply.body.seek(0)
    return form in (Format.HTML, Format.TEXT, Format.BINARY) and not compressed
