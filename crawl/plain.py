"""Plain text, brought to one block a line."""

import re
from itertools import pairwise

WRAP_WIDTHS = range(24, 133)
FULL_LINE = 0.8
"""A line was wrapped if the next word would have taken it past this share of the paragraph's widest line."""
OPENER = re.compile(
    r"(?:The|This|That|These|It|Its|He|His|She|Her|They|Their|We|A|An|In|On|But|However"
    r"|Der|Die|Das|Er|Sie|Es|Im|El|La|Los|Las|En|Su|O|Os|As|Ele|Ela|Em),? "
)
"""Words that have a capital mostly because they open a sentence."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_ITEM = re.compile(r"(?:[-*+•–>#]+|\d{1,3}[.)]|[a-z]\))\s")
_RULE = re.compile(r"[-=_*~#]{3,}")
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_UNFINISHED = re.compile(r"(?:[,，、]| (?:an?|and|as|at|by|for|from|in|of|the|to|with|de|del|do|da|und|von|der))$")
_STOP = re.compile(r"[.!?](?!\w)|[。，]")
_CLOSERS = "\"'”’“»)）」』"
_STOPS = tuple(".!?。！？")


def tidy(text: str) -> str:
    """One line with single spaces and no control characters."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub("", text)).split())


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def is_unfinished(line: str) -> bool:
    """Whether a line ends in a comma, or in a word that needs another."""
    return bool(_UNFINISHED.search(line[-8:]))


def unwrap(text: str) -> str:
    """Join hard-wrapped lines. Headings, list items and paragraphs each keep a line of their own."""
    blocks: list[str] = []
    paragraph: list[str] = []
    for line in [*map(tidy, text.splitlines()), ""]:
        if line and not _RULE.fullmatch(line):
            paragraph.append(line)
        elif paragraph:
            blocks.append(_join(paragraph))
            paragraph = []
    return "\n".join(blocks)


def _join(lines: list[str]) -> str:
    width = max(map(_width, lines))
    wrapped = width in WRAP_WIDTHS and any(_STOP.search(line) for line in lines)
    pieces = [lines[0]]
    for line, after in pairwise(lines):
        if not _runs_on(line, after, width if wrapped else None):
            pieces.append("\n")
        elif not (_WIDE.match(line[-1]) and _WIDE.match(after)) and not (line[-1] == "-" and line[-2:-1].isalpha()):
            pieces.append(" ")
        pieces.append(after)
    return "".join(pieces)


def _runs_on(line: str, after: str, width: int | None) -> bool:
    """Whether the next line continues this one. `width` is the paragraph's, if it looks wrapped."""
    if _ITEM.match(after) or line.startswith("#") or (width is None and _width(line) < WRAP_WIDTHS.start):
        return False
    if after[0].islower() or is_unfinished(line):
        return True
    if width is None or (OPENER.match(after) and not ends_sentence(line)):
        return False
    next_word = after[0] if _WIDE.match(after) else after.split(" ", 1)[0]
    return _width(line + next_word) >= FULL_LINE * width


def _width(line: str) -> int:
    return len(line) + (0 if line.isascii() else len(_WIDE.findall(line)))
