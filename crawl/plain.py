"""Plain text, brought to one block a line."""

import re

MIN_WRAP_WIDTH = 40
MAX_WRAP_WIDTH = 132
FULL_LINE = 0.8
"""A line was wrapped if the next word would have taken it past this share of the paragraph's widest line."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_ITEM = re.compile(r"(?:[-*+•–>#]+|\d{1,3}[.)]|[a-z]\))\s")
_RULE = re.compile(r"[-=_*~#]{3,}")
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_CLOSED = re.compile(r"""[.!?:。！？]["'”’)）」]*$""")


def tidy(text: str) -> str:
    """One line with single spaces and no control characters."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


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
    return "".join(line + _joint(line, after, width) for line, after in zip(lines, [*lines[1:], ""], strict=True))


def _joint(line: str, after: str, width: int) -> str:
    """What stands between two lines of one paragraph: a line break, a space or nothing."""
    if not after:
        return ""
    if _ITEM.match(after) or line.startswith("#"):
        return "\n"
    unspaced = _WIDE.match(line[-1]) and _WIDE.match(after)
    next_word = after[0] if unspaced else after.split(" ", 1)[0]
    full = MIN_WRAP_WIDTH <= width <= MAX_WRAP_WIDTH and _width(line + next_word) >= FULL_LINE * width
    runs_on = (
        after[0].islower() or line[-1] in ",，、" or (line.rpartition(" ")[2].islower() and width < MIN_WRAP_WIDTH)
    )
    if (_CLOSED.search(line) and not (full or after[0].islower())) or not (full or runs_on):
        return "\n"
    return "" if unspaced or (line[-1] == "-" and line[-2:-1].isalpha()) else " "


def _width(line: str) -> int:
    return len(line) + (0 if line.isascii() else len(_WIDE.findall(line)))
