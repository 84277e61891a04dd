"""Clearing a page of all that is not its content."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from lxml import etree
from lxml.html import HtmlElement

from crawl.furniture import Furniture, furniture
from crawl.plain import ends_sentence

LIKELY_SHARE = 0.4
SURE_SHARE = 0.9
MIN_WRAPPED = 1000
"""Furniture that holds such a share of the page's text, and this much of it, is a misnamed wrapper of the content."""

_NOT_TEXT = "title script style template canvas iframe select textarea video audio rt rp annotation"
_FOOTNOTE = re.compile(r"(?:\[[^\[\]]{1,25}\]\s*)+")
_LINKED_FOOTNOTE = re.compile(r"[\d,\s()–*†‡-]+|[a-z]")
_NOTE_LINKS = etree.XPath("/descendant::a[starts-with(@href, '#')][starts-with(text(), '[') or @role='doc-noteref']")
_ARTICLE_BODIES = etree.XPath("/descendant::*/@itemprop[. = 'articleBody']/..")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_SIGNS = {"TM": "™", "SM": "℠"}


def remove_boilerplate(root: HtmlElement, headline: HtmlElement | None) -> None:
    """Empty the furniture in place. Whatever holds the headline or the declared main content stays."""
    etree.strip_elements(root, *_NOT_TEXT.split(), with_tail=False)
    for drawing in list(root.iter("svg")):
        drawing.clear(keep_tail=True)
    for mark in [*root.iter("sup"), *_NOTE_LINKS(root)]:
        _settle_mark(mark)
    holds_main: set[HtmlElement] = set()
    for mark in [*root.iter("main"), *_ARTICLE_BODIES(root), *([] if headline is None else [headline])]:
        holds_main.update([mark, *takewhile(lambda holder: holder not in holds_main, mark.iterancestors())])
    sure, likely = _find_furniture(root, holds_main)
    for element in sure:
        element.clear(keep_tail=True)
    _clear_likely(root, likely)


def _find_furniture(root: HtmlElement, kept: set[HtmlElement]) -> tuple[list[HtmlElement], list[HtmlElement]]:
    """What surely goes, which is not searched further, and what may."""
    sizes = _sizes(root)
    declared = [block for block in root.iter("main", "article") if sizes[block]]
    # What holds the first and the last holds them all.
    holders = [set(block.iterancestors()) for block in declared[:1] + declared[-1:]]
    wrapper_size = max(SURE_SHARE * sizes[root], MIN_WRAPPED)
    sure, likely = [], []
    for _, element in (walk := etree.iterwalk(root, events=("start",))):
        if (level := furniture(element)) and element not in kept:
            wraps = sizes[element] >= wrapper_size and all(element in around for around in holders)
            if level is Furniture.SURE and not wraps:
                sure.append(element)
                walk.skip_subtree()
            else:
                likely.append(element)
    return sure, likely


def _clear_likely(root: HtmlElement, elements: list[HtmlElement]) -> None:
    """On a short page, a wrapper is known by holding every sentence."""
    sizes = _sizes(root)
    doubtful = []
    for element in elements:
        if sizes[element] < LIKELY_SHARE * sizes[root]:
            element.clear(keep_tail=True)
        elif sizes[element] < min(MIN_WRAPPED, sizes[root]):
            doubtful.append(element)
    sentences = _sizes(root, ends_sentence) if doubtful else Counter()
    for element in doubtful:
        if not 0 < sentences[element] == sentences[root]:
            element.clear(keep_tail=True)


def _settle_mark(mark: HtmlElement) -> None:
    """Drop a footnote's mark. Keep other raised digits raised, so that 10⁶ does not become 106."""
    text = mark.text_content().strip()
    if _FOOTNOTE.fullmatch(text) or (
        _LINKED_FOOTNOTE.fullmatch(text) and mark.xpath("(descendant-or-self::a | parent::a)[contains(@href, '#')]")
    ):
        mark.clear(keep_tail=True)
    elif len(mark) == 0 and re.fullmatch(r" *(?:[-−+]?[0-9][0-9, -]*|TM|SM)", mark.text or ""):
        mark.text = _SIGNS.get(text) or mark.text.translate(_RAISED)


def _sizes(root: HtmlElement, measure: Callable[[str], int] = len) -> Counter[HtmlElement]:
    """How much unlinked text is under each element."""
    sizes: Counter[HtmlElement] = Counter()
    for element in reversed(list(root.iter())):
        if element.tag == "a":
            size = sizes[element] = 0
        elif text := element.text:
            size = sizes[element] = sizes.get(element, 0) + measure(text.strip())
        else:
            size = sizes.get(element, 0)
        if tail := element.tail:
            size += measure(tail.strip())
        if size:
            parent = element.getparent()
            sizes[parent] = sizes.get(parent, 0) + size
    return sizes
