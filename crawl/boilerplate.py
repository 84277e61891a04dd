"""Clearing a page of all that is not its content."""

import re
from collections import Counter

from lxml import etree
from lxml.html import HtmlElement

from crawl.furniture import Furniture, furniture

LIKELY_SHARE = 0.4
SURE_SHARE = 0.9
MIN_WRAPPED = 1000
"""Furniture that holds such a share of the page's text, and this much of it, is a misnamed wrapper of the content."""

_NOT_TEXT = "title script style template svg canvas iframe noscript select textarea video audio rt rp annotation"
_FOOTNOTE = re.compile(r"(?:\[[^\[\]]{1,25}\]\s*)+")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


def remove_boilerplate(root: HtmlElement, headline: HtmlElement | None) -> None:
    """Empty the furniture in place. Whatever holds the headline or the declared main content stays."""
    etree.strip_elements(root, *_NOT_TEXT.split(), with_tail=False)
    for mark in list(root.iter("sup")):
        _settle_superscript(mark)
    marks = root.xpath("//main | //*[@itemprop='articleBody']") + ([] if headline is None else [headline])
    holds_main = {holder for mark in marks for holder in (mark, *mark.iterancestors())}
    found = [(element, level) for element in root.iter() if (level := furniture(element)) and element not in holds_main]
    sure = [element for element, level in found if level is Furniture.SURE]
    sizes = _sizes(root)
    declared = [block for block in root.iter("main", "article") if sizes[block]]
    for element in sure:
        wraps = sizes[element] >= max(SURE_SHARE * sizes[root], MIN_WRAPPED)
        if not wraps or any(element not in block.iterancestors() for block in declared):
            element.clear(keep_tail=True)
    sizes = _sizes(root)
    for element, _ in found:
        if sizes[element] < LIKELY_SHARE * sizes[root] or (sizes[element] < min(MIN_WRAPPED, sizes[root])):
            element.clear(keep_tail=True)


def _settle_superscript(mark: HtmlElement) -> None:
    """Drop a footnote's mark. Keep other raised digits raised, so that 10⁶ does not become 106."""
    text = mark.text_content().strip()
    if _FOOTNOTE.fullmatch(text) or (text.isdigit() and mark.xpath("(.//a | parent::a)[contains(@href, '#')]")):
        mark.clear(keep_tail=True)
    elif len(mark) == 0 and re.fullmatch(r" *[-−+]?[0-9]+ *", mark.text or ""):
        mark.text = mark.text.translate(_RAISED)


def _sizes(root: HtmlElement) -> Counter[HtmlElement]:
    """The length of the unlinked text under each element."""
    sizes: Counter[HtmlElement] = Counter()
    for element in reversed(list(root.iter())):
        inside = sizes[element] = 0 if element.tag == "a" else sizes.get(element, 0) + len((element.text or "").strip())
        if outside := inside + len((element.tail or "").strip()):
            sizes[element.getparent()] += outside
    return sizes
