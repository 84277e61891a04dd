"""Sitemaps, sitemap indexes, and RSS, Atom and JSON feeds."""

import json
import re
from collections.abc import Iterator
from urllib.parse import urljoin

from lxml import etree

from crawl.records import Failed, Miss, Reason, Target
from crawl.settings import MB
from crawl.urls import is_web, target_of

MAX_LISTING_BYTES = 50 * MB
"""The sitemap protocol's own limit, after decompression."""
MAX_TAGS = 4_000_000
ROOTS = frozenset({"urlset", "sitemapindex", "rss", "feed", "rdf"})
FIRST_TAG = re.compile(r"<!--.*?(?:-->|$)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
JSON_FEED = re.compile(r'"version"\s*:\s*"https?:[\\/]+jsonfeed\.org')
AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\w{1,8};|lt;|gt;|quot;)(amp;|apos;)?", re.DOTALL)
XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"

Link = tuple[str, bool]
"""An address, and whether it is a further listing."""


def is_listing(head: str) -> bool:
    if head.startswith("{"):
        return bool(JSON_FEED.search(head))
    root = next((tag[1] for tag in FIRST_TAG.finditer(head) if tag[1]), "")
    return head.startswith("<") and root.lower() in ROOTS


def read_listing(body: bytes, url: str) -> Iterator[Target | Miss]:
    """A target for each entry. The sitemaps of an index and the next page of a feed are marked `expand`."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    empty = True
    for link, expand in _json_links(body) if body.startswith(b"{") else _xml_links(body):
        empty = False
        yield target_of(_join(url, link), expand)
    if empty:
        raise Failed(Reason.NO_RESULTS, "the sitemap or feed lists no page")


def _join(base: str, link: str) -> str:
    try:
        return link if is_web(link) or not is_web(base) else urljoin(base, link)
    except ValueError:
        return link


def _json_links(body: bytes) -> list[Link]:
    try:
        feed = json.loads(body)
        links = [(item.get("url"), False) for item in feed["items"]] + [(feed.get("next_url"), True)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Failed(Reason.PARSE_ERROR, "a malformed JSON feed") from None
    return [(link, expand) for link, expand in links if isinstance(link, str)]


def _xml_links(body: bytes) -> Iterator[Link]:
    if body.count(b"<") > MAX_TAGS:
        raise Failed(Reason.TOO_LARGE, f"more than {MAX_TAGS:,} tags")
    # libxml2 drops a bare ampersand, and after any error each named entity too, which changes URLs in silence.
    encoding = json.detect_encoding(body)
    text = body.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
    text = AMPERSAND.sub(lambda match: match[1] or ("&#39;" if match[2] == "apos;" else "&#38;"), text)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, remove_comments=True)
    root = etree.fromstring(text.encode(encoding, "surrogateescape"), parser)
    if root is None:
        raise Failed(Reason.PARSE_ERROR, "malformed XML")
    cut_short = bool(parser.error_log.filter_types([etree.ErrorTypes.ERR_TAG_NOT_FINISHED]))
    for entry in root.iter("{*}url", "{*}sitemap", "{*}item", "{*}entry", "{*}link"):
        kind, parent = entry.tag.rpartition("}")[2], entry.getparent()
        if kind not in ("item", "entry") and not (parent is root or (kind == "link" and parent in root)):
            continue
        whole = not cut_short or entry.tail or entry.getnext() is not None
        if whole and (link := _link_of(entry, kind)):
            for element in (entry, *entry.iterancestors()):
                link = _join(element.get(XML_BASE, ""), link)
            yield link, kind in ("sitemap", "link")
    if cut_short:
        raise Failed(Reason.TRUNCATED, "the XML is cut short")
    if error := next(iter(parser.error_log.filter_types([etree.ErrorTypes.ERR_TAG_NAME_MISMATCH])), None):
        raise Failed(Reason.PARSE_ERROR, f"a tag is left open at line {error.line}, so entries may be missing")


def _link_of(entry: etree._Element, kind: str) -> str:
    if kind == "link":
        return entry.get("href", "") if entry.get("rel") == "next" else ""
    namespace = entry.tag.removesuffix(kind)
    if kind in ("url", "sitemap"):
        loc = entry.find(f"{namespace}loc")
        return ((entry if loc is None else loc).text or "").strip()
    links = entry.findall(f"{namespace}link")
    if kind == "entry":
        pages = [link for link in links if link.get("rel", "alternate") == "alternate"]
        choices = [link.get("href") for link in sorted(pages, key=lambda link: "html" not in link.get("type", "html"))]
    else:
        choices = [link.text for link in links] + [
            guid.text for guid in entry.findall("guid") if is_web(guid.text or "")
        ]
    return next((choice.strip() for choice in choices if choice and choice.strip()), "")
