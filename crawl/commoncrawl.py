"""Finds pages in Common Crawl's index, a CDX server, as ranges of its archives."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

from crawl.client import Client
from crawl.records import CrawlError, Failed, Miss, Reason, Target
from crawl.services import MALFORMED, ask, body_of, json_of
from crawl.settings import CrawlSettings
from crawl.urls import COMMON_CRAWL, normalise, target_of

INPUT = re.compile(rf"{COMMON_CRAWL}(?:(CC-MAIN-[\d-]+):)?(.*)", re.DOTALL)
QUERY = re.compile(r"/(CC-MAIN-[\w-]+-index|collinfo\.json)\?(.*&)?url=")
MAX_INDEX_PAGES = 1000
CRAWL_LIST = "collinfo.json"


def query_url(value: str, settings: CrawlSettings) -> str:
    """`commoncrawl:[CRAWL:]PATTERN` as a URL. With no crawl named, it points at the list of crawls."""
    [(crawl, pattern)] = INPUT.findall(value)[:1]
    if not pattern.strip():
        raise CrawlError(f"{value} needs a URL pattern, as in {COMMON_CRAWL}example.com/*")
    endpoint = f"{crawl}-index" if crawl else CRAWL_LIST
    return f"{settings.commoncrawl_index.rstrip('/')}/{endpoint}?{urlencode({'url': pattern.strip()})}"


def is_query(url: str) -> bool:
    return bool(QUERY.search(url))


def captures(query: Target, client: Client) -> Iterator[Target | Miss]:
    """The newest good capture of each page that matches. Raises Failed."""
    found = False
    try:
        index = _newest_crawl(query, client)
        reply = ask(client, index, {"output": "json", "showNumPages": "true"})
        for page in range(0 if reply.status == 404 else json_of(reply)["pages"]):
            if page == MAX_INDEX_PAGES:
                raise Failed(Reason.LIMIT_REACHED, f"read the first {MAX_INDEX_PAGES:,} pages of the index")
            reply = ask(client, index, {"output": "json", "page": page})
            if reply.status == 404:
                continue
            rows = [json.loads(line) for line in body_of(reply).splitlines() if line.strip()]
            good = [row for row in rows if row.get("status", "200") == "200"]
            for row in sorted(good, key=lambda row: row.get("timestamp", ""), reverse=True):
                found = True
                yield _target(row, client.settings)
    except MALFORMED:
        raise Failed(Reason.PARSE_ERROR, "not the reply of a Common Crawl index") from None
    if not found:
        raise Failed(Reason.NO_RESULTS, "the index has no capture that matches")


def _newest_crawl(query: Target, client: Client) -> Target:
    base, _, parameters = query.url.partition("?")
    if not base.endswith(CRAWL_LIST):
        return query
    crawl = json_of(ask(client, replace(query, url=base), {}))[0]["id"]
    return replace(query, url=normalise(f"{base.removesuffix(CRAWL_LIST)}{crawl}-index?{parameters}"))


def _target(row: dict[str, str], settings: CrawlSettings) -> Target | Miss:
    page = target_of(row["url"])
    archive = target_of(f"{settings.commoncrawl_data.rstrip('/')}/{row['filename']}")
    if isinstance(page, Miss) or isinstance(archive, Miss):
        return page if isinstance(page, Miss) else archive
    start = int(row["offset"])
    return Target(page.url, location=archive.url, byte_range=(start, start + int(row["length"])), auth=archive.auth)
