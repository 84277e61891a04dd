"""A page's text as sentences, each with its offset and its mentions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crawl.boundaries import sentence_spans
from crawl.mentions import Mention
from crawl.plain import OPENER, unwrap

__all__ = ["Sentence", "split_sentences", "unwrap"]


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` stands at `start` in the page's text, on line `block`. Its mentions count from its own start."""

    start: int
    text: str
    block: int
    mentions: tuple[Mention, ...] = ()


def split_sentences(text: str, language: str | None, mentions: Sequence[Mention] = ()) -> list[Sentence]:
    """Every sentence of a text that has one block a line. None ends inside one of the (sorted) mentions."""
    sentences = []
    waiting = list(reversed(mentions))
    for start, end, block in sentence_spans(_masked(text, mentions), language):
        own = []
        while waiting and waiting[-1].start < end:
            mention = waiting.pop()
            own.append(replace(mention, start=mention.start - start, end=mention.end - start))
        sentences.append(Sentence(start, text[start:end], block, tuple(own)))
    return sentences


def _masked(text: str, mentions: Sequence[Mention]) -> str:
    """The text with each name that holds punctuation turned into one plain word of the same length.

    In "She joined Zap! The firm grew.", the name's last mark still ends the sentence.
    """
    pieces, done = [], 0
    for mention in mentions:
        name = text[mention.start : mention.end]
        if len(name) > 1 and not name.isalnum():
            closes = name[-1] in ".!?" and OPENER.match(text, mention.end + 1)
            pieces += [text[done : mention.start], "X".ljust(len(name) - 1, "x"), "!" if closes else "x"]
            done = mention.end
    return "".join(pieces) + text[done:]
