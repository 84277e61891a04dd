"""Targets to pages."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from crawl.client import Client
from crawl.records import Failed, Item, Miss, Page, Reason, Target
from crawl.responses import check_status, check_type, read_limited
from crawl.settings import CrawlSettings
from crawl.sites import map_by_site
from crawl.transport import Reply, Wanted
from crawl.urls import shard_of
from crawl.warc import read_archive


def fetch_all(
    targets: Iterable[Target], settings: CrawlSettings, shard: int = 0, shards: int = 1, resumed: bool = False
) -> Iterator[Item]:
    """One item for each target, in no fixed order.

    The caller gives each site to one shard (`shard_of`), which is what makes a delay hold across workers. A redirect
    to a site of another shard comes back as a Target, for a later round with `resumed`. One shard gives none back.
    """
    with closing(Client(settings, resumed)) as client:
        yield from map_by_site(lambda target: [_fetch(target, client, shard, shards)], targets, client)


def _fetch(target: Target, client: Client, shard: int, shards: int) -> Item:
    settings = client.settings
    wanted = Wanted(settings.max_page_bytes, settings.timeout, text_only=not target.byte_range)
    try:
        while isinstance(step := client.step(target, wanted, robots=not target.byte_range), Target):
            target = step
            if shard_of(target, shards) != shard:
                return target
    except Failed as failure:
        return Miss(target.url, failure.reason, failure.detail)
    return _archived(target, step, settings) if target.byte_range else page_of(target, step, settings)


def page_of(target: Target, reply: Reply, settings: CrawlSettings) -> Page | Miss:
    content_type = reply.headers.get("Content-Type", "")
    try:
        check_status(reply.status)
        check_type(content_type)
        body = read_limited(reply.body, settings.max_page_bytes)
    except Failed as failure:
        return Miss(target.url, failure.reason, failure.detail, reply.captured_at)
    etag, last_modified = reply.headers.get("ETag"), reply.headers.get("Last-Modified")
    return Page(target.url, reply.url, body, content_type, reply.captured_at, etag, last_modified)


def _archived(target: Target, reply: Reply, settings: CrawlSettings) -> Page | Miss:
    """The record that a range read gave. The archive's own 404 says nothing about the page."""
    assert target.byte_range
    start = target.byte_range[0]
    if reply.status != 206:
        return Miss(target.url, Reason.HTTP_ERROR, f"HTTP {reply.status} to a range read", None, reply.url, start)
    found = next(read_archive(reply.body, reply.url, reply.captured_at, settings))
    return replace(found, url=target.url, archive_offset=start)
