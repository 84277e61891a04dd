"""Removing what the markup itself calls a menu, a banner, a comment or the like."""

import re
from functools import lru_cache

from lxml import etree
from lxml.html import HtmlElement

from crawl.outline import BLOCK_TAGS

UNSEEN_TAGS = [
    "head",
    "title",
    "script",
    "style",
    "template",
    "svg",
    "canvas",
    "iframe",
    "noscript",
    "select",
    "textarea",
    "video",
    "audio",
    "rt",
    "rp",
    "annotation",
]
FURNITURE_TAGS = frozenset(["nav", "aside", "footer", "dialog", "menu", "figcaption", "button", "label"])
FURNITURE_ROLES = frozenset(
    [
        "navigation",
        "banner",
        "contentinfo",
        "complementary",
        "dialog",
        "alertdialog",
        "menu",
        "menubar",
        "search",
        "tooltip",
    ]
)
FURNITURE_WORDS = frozenset(
    [
        "ad",
        "ads",
        "advert",
        "advertisement",
        "author",
        "authors",
        "banner",
        "bio",
        "breadcrumb",
        "breadcrumbs",
        "byline",
        "caption",
        "consent",
        "cookie",
        "cookies",
        "copyright",
        "credit",
        "credits",
        "cta",
        "disclaimer",
        "footer",
        "foot",
        "gdpr",
        "login",
        "menu",
        "meta",
        "modal",
        "nav",
        "navbar",
        "navbox",
        "navigation",
        "newsletter",
        "outbrain",
        "pager",
        "pagination",
        "popular",
        "popup",
        "promo",
        "recommend",
        "recommended",
        "related",
        "share",
        "sharing",
        "sharedaddy",
        "sidebar",
        "signup",
        "social",
        "sponsor",
        "sponsored",
        "subscribe",
        "subscription",
        "taboola",
        "tags",
        "timestamp",
        "toc",
        "toolbar",
        "trending",
        "editsection",
        "noprint",
        "references",
        "reflist",
        "hatnote",
    ]
)
COMMENT_WORDS = frozenset(["comment", "comments", "commentlist", "disqus", "replies", "respond"])
MAIN_SHARE = 0.5
"""An element with this share of the page's text is no furniture, whatever it is called."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:\s*\[[^\[\]]{1,25}\])+\s*")


def remove_boilerplate(root: HtmlElement) -> None:
    etree.strip_elements(root, *UNSEEN_TAGS, with_tail=False)
    for mark in list(root.iter("sup")):
        if _FOOTNOTE.fullmatch(mark.text_content()):
            mark.drop_tree()
    total = _prose(root)
    doomed = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if _is_furniture(element) and not _in_sentence(element) and _prose(element) < MAIN_SHARE * total:
            doomed.append(element)
            walk.skip_subtree()
    for element in doomed:
        element.clear(keep_tail=True)


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("html", "body", "main"):
        return False
    if element.tag in FURNITURE_TAGS:
        return True
    for name, value in element.items():
        if name in ("class", "id"):
            if _names_furniture(value):
                return True
        elif (
            name == "hidden"
            or (name == "role" and value in FURNITURE_ROLES)
            or (name == "style" and _HIDDEN.search(value))
        ):
            return True
    return False


@lru_cache(maxsize=4096)
def _names_furniture(value: str) -> bool:
    words = {word.lower() for word in _WORD.findall(value)}
    return bool(words & FURNITURE_WORDS or words & COMMENT_WORDS)


def _in_sentence(element: HtmlElement) -> bool:
    if element.tag in BLOCK_TAGS:
        return False
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return bool((before or "").strip() or (element.tail or "").strip())


def _prose(element: HtmlElement) -> int:
    return int(element.xpath("string-length(normalize-space())")) - sum(
        int(a.xpath("string-length(normalize-space())")) for a in element.iter("a")
    )
