"""A page's markup reduced to nested blocks, with every run of inline text as one paragraph."""

from lxml import etree
from lxml.html import HtmlElement

from crawl.plain import tidy, unwrap

BLOCK_TAGS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "dialog",
        "dir",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hgroup",
        "hr",
        "html",
        "legend",
        "li",
        "main",
        "menu",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
TEXT = "p"
"""In an outline, only elements of this tag hold text, and they hold nothing else."""


def outline(root: HtmlElement) -> etree._Element:
    """Blocks keep their tag, class and id. A paragraph has its source's tag as `tag`, its linked length as `linked`."""
    top = etree.Element("div")
    open_blocks = [top]
    pieces: list[str] = []
    linked = links_open = 0

    def flush() -> None:
        nonlocal linked
        raw = "".join(pieces)
        pieces.clear()
        if raw and not raw.isspace():
            parent = open_blocks[-1]
            for line in _lines(raw, parent.tag == "pre"):
                etree.SubElement(parent, TEXT, linked=str(linked * len(line) // len(raw.strip()))).text = line
        linked = 0

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag, starts = element.tag, event == "start"
        if tag in BLOCK_TAGS:
            flush()
            if starts:
                open_blocks.append(etree.SubElement(open_blocks[-1], "para" if tag == TEXT else tag))
            else:
                _close(open_blocks.pop(), element)
        elif tag == "a" and element.get("href") is not None:
            links_open += 1 if starts else -1
        elif tag == "br" and starts:
            pieces.append("\u2028")
        if text := element.text if starts else element.tail:
            pieces.append(text)
            if links_open:
                linked += len(text)
    flush()
    return top


def _lines(raw: str, preformatted: bool) -> list[str]:
    if preformatted:
        return unwrap(raw).splitlines()
    return list(filter(None, map(tidy, raw.split("\u2028"))))


def _close(block: etree._Element, source: HtmlElement) -> None:
    """Drop an empty block, and let a block with one paragraph be that paragraph."""
    parent = block.getparent()
    if len(block) == 0:
        parent.remove(block)
    elif len(block) == 1 and block[0].tag == TEXT:
        if block[0].get("tag") is None:
            block[0].set("tag", source.tag)
        parent.replace(block, block[0])
    else:
        block.set("class", tidy(source.get("class", "")))
        if source.get("itemprop") == "articleBody":
            block.set("itemprop", "articleBody")
