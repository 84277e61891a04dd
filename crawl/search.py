"""From a subject's name to pages, through SearXNG or the MediaWiki API."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote, urlencode, urljoin

from crawl.client import Client
from crawl.guard import allowed_names, check_name
from crawl.records import CrawlError, Failed, Miss, Reason, Target
from crawl.services import MALFORMED, ask, json_of
from crawl.settings import CrawlSettings
from crawl.urls import host_of, is_web, redact, target_of

WIKIPEDIA = re.compile(r"wikipedia(?::([a-z][a-z-]{1,15}))?", re.IGNORECASE)
MAX_RESULT_PAGES = 20
MEDIAWIKI_PAGE_SIZE = 50
# SearXNG reads a word that starts with one of these as a choice of engine, language or time-out.
OPERATORS = re.compile(r'"|(?<!\S)[!:<]+')


def check_service(value: str, settings: CrawlSettings) -> None:
    """Raises CrawlError for a value that names no service, or a private one that is not allowed."""
    service = _endpoint(value)
    try:
        if is_web(value):
            check_name(host_of(service.url), allowed_names(settings.allow_hosts))
    except Failed as failure:
        raise CrawlError(f"--search: {failure.detail}") from None


def search(service: str, names: Iterable[str], settings: CrawlSettings) -> Iterator[Target | Miss]:
    """Up to `search_results` pages for each name, and a miss for each search that fails or finds nothing."""
    endpoint = _endpoint(service)
    with closing(Client(settings)) as client:
        for name in names:
            yield from _search(name, endpoint, client)
        client.rest()


def _endpoint(value: str) -> Target:
    if wikipedia := WIKIPEDIA.fullmatch(value):
        value = f"https://{wikipedia[1] or 'en'}.wikipedia.org/w/api.php"
    service = target_of(value)
    if isinstance(service, Miss):
        raise CrawlError(
            f"--search takes wikipedia, wikipedia:LANGUAGE, or the URL of SearXNG or of a wiki's api.php, "
            f"not {redact(value)!r}"
        )
    base, mark, query = service.url.partition("?")
    base = base.rstrip("/")
    return replace(service, url=(base if base.endswith(("/api.php", "/search")) else f"{base}/search") + mark + query)


def _search(name: str, service: Target, client: Client) -> Iterator[Target | Miss]:
    base = service.url.partition("?")[0]
    row = f"{base}?{urlencode({'q': name})}"
    words = " ".join(OPERATORS.sub(" ", name).split())
    seen: set[str] = set()
    try:
        for links in (_mediawiki if base.endswith("/api.php") else _searxng)(words, service, client):
            before = len(seen)
            for target in map(target_of, links):
                if target.url not in seen:
                    seen.add(target.url)
                    yield target
                if len(seen) == client.settings.search_results:
                    return
            if len(seen) == before:
                break
        if not seen:
            yield Miss(row, Reason.NO_RESULTS, "the search found nothing")
    except Failed as failure:
        yield Miss(row, failure.reason, failure.detail)
    except MALFORMED:
        yield Miss(row, Reason.PARSE_ERROR, "not the JSON of a search service")


def _searxng(words: str, service: Target, client: Client) -> Iterator[list[str]]:
    for page in range(1, MAX_RESULT_PAGES + 1):
        reply = ask(client, service, {"q": words, "format": "json", "pageno": page})
        if reply.status == 403:
            raise Failed(Reason.HTTP_ERROR, "HTTP 403: add json to search.formats in SearXNG's settings.yml")
        answer = json_of(reply)
        if page == 1 and not answer["results"] and answer.get("unresponsive_engines"):
            raise Failed(Reason.SERVER_ERROR, "no results, and some of SearXNG's engines did not answer")
        yield [result["url"] for result in answer["results"] if result.get("url")]


def _mediawiki(words: str, service: Target, client: Client) -> Iterator[list[str]]:
    query = {"action": "query", "format": "json", "formatversion": 2, "list": "search", "srsearch": words}
    query |= {"srlimit": min(client.settings.search_results, MEDIAWIKI_PAGE_SIZE), "srprop": "", "meta": "siteinfo"}
    # Without this, a wiki with the built-in search looks at titles alone.
    query["srwhat"] = "text"
    position: dict[str, object] = {}
    # Wikipedia's layout, until the wiki states its own. A continued reply does not state it again.
    article = "/wiki/$1"
    for _ in range(MAX_RESULT_PAGES):
        answer = json_of(ask(client, service, query | position))
        if error := answer.get("error"):
            raise Failed(Reason.HTTP_ERROR, f"MediaWiki error {error['code']}: {error.get('info', '')}"[:300])
        article = answer["query"].get("general", {}).get("articlepath", article)
        titles = (quote(hit["title"].replace(" ", "_"), safe=";@$!*(),/~:") for hit in answer["query"]["search"])
        yield [urljoin(service.url, article.replace("$1", title)) for title in titles]
        if not (position := answer.get("continue", {})):
            return
