"""What the markup itself calls a menu, a banner, a comment or the like."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from crawl.outline import BLOCK_TAGS
from crawl.plain import ends_sentence

MAX_INLINE_DEPTH = 6
MAX_HEADING_PIECES, MAX_HEADING_LENGTH = 10, 200


class Furniture(IntEnum):
    NO = 0
    LIKELY = 1
    SURE = 2
    UNSEEN = 3


_TAGS = dict.fromkeys(("nav", "aside", "footer", "dialog"), Furniture.SURE) | dict.fromkeys(
    ("menu", "figcaption", "button", "label"), Furniture.LIKELY
)
_ROLES = re.compile("navigation|banner|contentinfo|complementary|(alert)?dialog|menu(bar)?|search|tooltip")
# Whole words of a class or id, so that "header" is no "ad".
_SURE_WORDS = re.compile("comments?|commentlist|disqus|replies|cookie.*|consent|gdpr|modal|popup|recommend(ed|ations)?")
_LIKELY_WORDS = re.compile(
    "ads?|advert(isement)?|authors?|banner|bio|breadcrumbs?|byline|caption|copyright|credits?|cta|disclaimer|"
    "foot(er)?|hatnote|login|menu|meta|nav(bar|box|igation)?|newsletter|noprint|pager|pagination|"
    "popular|promo|references|reflist|related|respond|shar(e|ing)|sidebar|signup|"
    "social|sponsor(ed)?|subscri(be|ption)|tags|timestamp|toc|toolbar|tooltip|trending"
)
_PLAYER = re.compile("(?:video|audio|media)[-_]?player")
_UNSEEN_CLASSES = re.compile(r"\b(?<!not-)(?:sr-only|visually-?hidden|screen-reader-text|editsection|tooltip-?text)\b")
# Classes that give a state or a topic, not a role: "has-sidebar", "tag-cookies". Quoted posts are content.
_NOT_A_ROLE = re.compile(
    r"^(?:tag|category|topic)-|(?<![a-z])(?:has|with|no|not|is)[-_]|embed|tweet|comments-(?:open|closed)"
)
# Terms in which a word of furniture has its other sense.
_TOPICS = re.compile(
    "share[-_]?(?:price|capital|holder|buyback|class)|market[-_]?share|related[-_]?part(?:y|ies)|"
    "credit[-_]?(?:rating|risk|facilit)|social[-_]?(?:impact|responsibility|security)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDDEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def furniture(element: HtmlElement) -> Furniture:
    """Words in running text are never furniture, unless the reader cannot see them."""
    if (tag := element.tag) == "noscript":
        return Furniture.SURE
    level = _TAGS.get(tag, Furniture.NO)
    for name, value in element.items():
        if name in ("class", "id"):
            if (named := _named(value)) and (name == "class" or not _is_anchor(element, value)):
                level = max(level, named)
        elif name == "role" and _ROLES.fullmatch(value):
            level = max(level, Furniture.SURE)
        elif (name == "hidden" and value != "until-found") or (name == "style" and _HIDDEN.search(value)):
            return Furniture.UNSEEN
    if not level or tag in ("html", "body", "tr", "th"):
        return Furniture.NO
    if level in (Furniture.LIKELY, Furniture.SURE) and (_in_running_text(element) or _is_data_cell(element)):
        return Furniture.NO
    return level


@lru_cache(maxsize=4096)
def _named(value: str) -> Furniture:
    return max(map(_role, value.split()), default=Furniture.NO)


@lru_cache(maxsize=4096)
def _role(name: str) -> Furniture:
    if _UNSEEN_CLASSES.search(name):
        return Furniture.UNSEEN
    level = max(map(_word_role, _WORD.findall(_TOPICS.sub(" ", name))), default=Furniture.NO)
    if level and not _NOT_A_ROLE.search(name):
        return level
    return Furniture.LIKELY if _PLAYER.search(name.lower()) else Furniture.NO


@lru_cache(maxsize=4096)
def _word_role(word: str) -> Furniture:
    if _SURE_WORDS.fullmatch(word.lower()):
        return Furniture.SURE
    return Furniture.LIKELY if _LIKELY_WORDS.fullmatch(word.lower()) else Furniture.NO


def _is_anchor(element: HtmlElement, value: str) -> bool:
    """The id of a heading, or of a section that it opens, repeats its words ("social-impact") and names no role."""
    if element.tag in _HEADINGS or (element.tag == "span" and element.getparent().tag in _HEADINGS):
        return True
    if element.tag != "section" or len(element) == 0 or element[0].tag not in _HEADINGS:
        return False
    words = _WORD.findall(value.lower())
    heading = "".join(islice(element[0].itertext(), MAX_HEADING_PIECES))[:MAX_HEADING_LENGTH]
    return len(words) > 1 and words == _WORD.findall(heading.lower())


def _is_data_cell(element: HtmlElement) -> bool:
    """In a table with headings, a cell's class names its column: "author", "credit"."""
    table = next(element.iterancestors("table"), None) if element.tag == "td" else None
    return table is not None and next(table.iter("tr"), table).find("th") is not None


def _in_running_text(element: HtmlElement) -> bool:
    for _ in range(MAX_INLINE_DEPTH):
        if element.tag in BLOCK_TAGS:
            break
        parent, previous = element.getparent(), element.getprevious()
        before = parent.text if previous is None else previous.tail
        if (before or "").strip() or (element.tail or "").strip():
            return True
        if parent.tag == "p" and (previous is not None or element.getnext() is not None):
            return True
        last = parent[-1]
        if last is not element and last.tag not in BLOCK_TAGS and ends_sentence(last.text or ""):
            return element.tag not in _TAGS
        element = parent
    return False
