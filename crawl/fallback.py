"""A second opinion on where the article is, from trafilatura."""

import re
from itertools import pairwise

from lxml.html import HtmlElement

from crawl.outline import Paragraph

MIN_SHARED = 0.6
MAX_PARAGRAPHS = 5000

_WORD = re.compile(r"\w+")


def second_opinion(page: HtmlElement, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The paragraphs that trafilatura keeps, matched by their word pairs so that their wording stays the page's."""
    if len(paragraphs) > MAX_PARAGRAPHS:
        return []
    import trafilatura  # Slow to import, and few pages need it.

    text = trafilatura.extract(page, fast=True, include_comments=False) or ""
    kept = {pair for line in text.splitlines() for pair in _pairs(line)}
    return [p for p in paragraphs if sum(pair in kept for pair in _pairs(p.text)) >= MIN_SHARED * len(_pairs(p.text))]


def _pairs(line: str) -> list[tuple[str, str]]:
    return list(pairwise(["", *_WORD.findall(line), ""]))
