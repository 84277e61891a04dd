"""What a page says about itself: title, language and date of publication."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from dateutil import parser
from lxml import etree
from lxml.html import HtmlElement

from crawl.folding import fold
from crawl.plain import tidy

TITLE_KEYS = ("og:title", "twitter:title", "headline")
DATE_KEYS = (
    *("article:published_time", "datepublished", "og:published_time", "citation_publication_date", "citation_date"),
    *("dcterms.issued", "dc.date.issued", "pubdate", "publishdate", "publish_date", "publish-date", "dc.date", "date"),
)
MAX_TITLE_LENGTH = 1000
MAX_DATE_LENGTH = 60

_HEADINGS = (etree.XPath("(//h1)[position() <= 5]"), etree.XPath("(//h2)[position() <= 10]"))
_SEPARATOR = re.compile(r" [-–—·»:]+ | ?[|｜_] ?")
_JSON_DATE = re.compile(r'"(?:datePublished|pubDate)"\s*:\s*"([^"]+)"')
_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")
_URL_DATE = re.compile(r"(?<=/)(?:19|20)\d\d[-/]\d\d[-/]\d\d(?=[-/])")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str | None = None
    language: str | None = None
    published_at: datetime | None = None


def read_metadata(root: HtmlElement, url: str) -> Metadata:
    metas: dict[str, str] = {}
    for meta in root.iter("meta"):
        for attribute in ("property", "name", "itemprop", "http-equiv"):
            if (key := meta.get(attribute)) and (content := meta.get("content")):
                metas.setdefault(key.lower(), content)
    declared = re.match(r"([a-z]{2})(?![a-z])", (root.get("lang") or metas.get("content-language", "")).lower())
    published_at = next(filter(None, map(_date, _dates(root, metas, url))), None)
    return Metadata(_title(root, metas), declared[1] if declared else None, published_at)


def find_headline(root: HtmlElement, title: str | None) -> HtmlElement | None:
    """The heading that makes up most of the title."""
    key = fold(title or "")
    headings = ((heading, fold(tidy(heading.text_content()))) for level in _HEADINGS for heading in level(root))
    return next((heading for heading, text in headings if 2 * len(text) > len(key) > 0 and text in key), None)


def _title(root: HtmlElement, metas: dict[str, str]) -> str | None:
    """The declared title, less the site's name where the headline or the metadata shows which part that is."""
    headlines = [tidy(heading.text_content()) for heading in _HEADINGS[0](root)]
    declared = [*(metas.get(key, "") for key in TITLE_KEYS), root.xpath("string(//title[not(ancestor::svg)])")]
    title = next(filter(None, [*map(tidy, declared), *headlines]), "")[:MAX_TITLE_LENGTH]
    site = tidy(metas.get("og:site_name", ""))
    for separator in _SEPARATOR.finditer(title):
        before, after = title[: separator.start()], title[separator.end() :]
        if after == site or (before in headlines and before != site and title not in headlines):
            return before or None
    return title or None


def _dates(root: HtmlElement, metas: dict[str, str], url: str) -> Iterator[str]:
    """Statements of the date, the most trustworthy first."""
    yield from (metas[key] for key in DATE_KEYS[:2] if key in metas)
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        yield from _JSON_DATE.findall(script)[:1]
    yield from (metas[key] for key in DATE_KEYS[2:] if key in metas)
    yield from root.xpath("(//time[@itemprop='datePublished' or @pubdate or contains(@class, 'publish')]/@datetime)[1]")
    yield from _URL_DATE.findall(url)[:1]
    # A time inside a sentence is the date of something else.
    yield from root.xpath("(//time[not(ancestor::p or ancestor::aside or ancestor::li)]/@datetime)[1]")


def _date(text: str) -> datetime | None:
    """A moment in UTC. Forms that leave the day or its order open, such as 01/02/2024, give nothing."""
    text = text.strip()[:MAX_DATE_LENGTH]
    try:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            if found := _YEAR_FIRST.match(text):
                moment = datetime(int(found[1]), int(found[2]), int(found[3]))
            else:
                moment = parser.parse(text, default=datetime(1, 1, 1), ignoretz=True)
                if moment != parser.parse(text, default=datetime(2, 2, 2), ignoretz=True, dayfirst=True):
                    return None
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year > 1000 else None
