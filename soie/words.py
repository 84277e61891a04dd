"""Words: the units that a span starts and ends on."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import regex

from soie.records import Span

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}\xad]--[{_UNSPACED}]]"
# "4.5" and "didn't" are single words, since half of either would state something else.
_WORD = regex.compile(rf"(?V1){_LETTERS}+(?:(?<=\d)[.,]\d{_LETTERS}*)*(?:['’]t\b)?|[^\s\p{{Cf}}\p{{Cc}}\p{{EPres}}]")


def split_words(text: str) -> list[Span]:
    """Runs of letters and digits; every Chinese character and every other sign stands alone. An emoji is no word."""
    return [match.span() for match in _WORD.finditer(text)]


def words_within(words: Sequence[Span], span: Span) -> range:
    """The indexes of the words that overlap `span`."""
    return range(
        bisect_right(words, span[0], key=lambda word: word[1]), bisect_left(words, span[1], key=lambda word: word[0])
    )
