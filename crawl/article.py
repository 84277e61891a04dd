"""From a page's bytes to its main text."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

import lxml.html
from lxml import etree
from w3lib.encoding import html_to_unicode

from crawl.boilerplate import remove_boilerplate
from crawl.content import main_paragraphs
from crawl.language import detect_language
from crawl.metadata import Metadata, read_metadata
from crawl.outline import TEXT, outline
from crawl.plain import tidy, unwrap
from crawl.records import Page, Reason

VERSION = 1
"""Changes whenever the same bytes would give another text."""
MAX_ELEMENTS = 100_000
SNIFF_LENGTH = 2048
MAX_CONTROL_SHARE = 0.02

_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|!--|[a-z][a-z0-9]*[\s>/])", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class Extractor(StrEnum):
    GOOSE = "goose3"
    TRAFILATURA = "trafilatura"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Article:
    """A page's main text, one block (paragraph, heading, list item, cell) a line."""

    text: str
    title: str | None
    language: str | None
    published_at: datetime | None
    extractor: Extractor


def read_article(page: Page) -> Article | Reason:
    """The main text of an HTML or plain-text page, or the reason why there is none."""
    source = html_to_unicode(page.content_type, page.body)[1]
    start = source[:SNIFF_LENGTH]
    if start.lstrip().startswith("%PDF-") or len(_CONTROL.findall(start)) > max(2, MAX_CONTROL_SHARE * len(start)):
        return Reason.NOT_TEXT
    if not _is_html(page.content_type, start):
        text, extractor, metadata = unwrap(source), Extractor.PLAIN, Metadata()
    elif source.count("<") - source.count("</") > MAX_ELEMENTS:
        return Reason.TOO_LARGE
    else:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(source.encode(errors="replace"), parser)
        if root is None:
            return Reason.NO_TEXT
        metadata = read_metadata(root, page.final_url)
        text, extractor = _main_text(root)
    if not text:
        return Reason.NO_TEXT
    title = tidy(page.title or "") or metadata.title
    return Article(text, title, detect_language(text, metadata.language), metadata.published_at, extractor)


def _is_html(content_type: str, start: str) -> bool:
    media_type = content_type.partition(";")[0].strip().lower()
    return "html" in media_type or (media_type != "text/plain" and bool(_MARKUP.match(start)))


def _main_text(root: lxml.html.HtmlElement) -> tuple[str, Extractor]:
    remove_boilerplate(root)
    page = outline(root)
    return "\n".join(main_paragraphs(page) or [p.text for p in page.iter(TEXT)]), Extractor.GOOSE
