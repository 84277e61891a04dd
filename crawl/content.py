"""goose3, adapted: it chooses the block that holds the article, and the text is read from there untouched.

Its cleaner and formatter are not used, since they delete words and short paragraphs.
"""

import re
from collections.abc import Iterable
from itertools import chain, dropwhile, islice

from goose3 import Article, Configuration
from goose3.extractors.content import ContentExtractor
from goose3.parsers import Parser
from goose3.text import StopWords, WordStats
from lxml.etree import _Element as Block

from crawl.outline import Outline, Paragraph

# Lengths are in UTF-8 bytes, which weigh a Chinese sentence about as much as its translation.
MIN_STORY = 200
MIN_GAIN = 0.2
MIN_PROSE_SHARE = 0.8
"""The choice widens to an outer block that adds `MIN_GAIN` of its prose, if this share of the addition is prose."""
MIN_SCORED_LENGTH = 15
MAX_SCORED = 2000
"""goose3 is quadratic in the paragraphs that it scores. The chosen block is read whole, however long."""
UNSPACED_PER_STOP_WORD = 5
LETTERS_PER_STOP_WORD = 25

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_FULL_STOP = re.compile(r"[^.][.。]$")


class _Parser(Parser):
    @classmethod
    def get_text(cls, node: Block) -> str:
        return str(node.text)


class _StopWords(StopWords):
    """Scripts without spaces, and languages without a list, get an estimate from the length."""

    def get_stopword_count(self, content: str) -> WordStats:
        listed = sum(map(self._stop_words.__contains__, content.lower().split()))
        unspaced = len(_UNSPACED.findall(content)) // UNSPACED_PER_STOP_WORD
        stats = WordStats()
        stats.set_stopword_count(max(listed + unspaced, len(content) // LETTERS_PER_STOP_WORD))
        return stats


class _Goose(ContentExtractor):
    def __init__(self, outline: Outline, language: str | None) -> None:
        config = Configuration()
        config.target_language = language or "en"
        super().__init__(config, Article())
        self.parser, self.stopwords_class = _Parser, _StopWords
        self._paragraphs = outline.paragraphs

    def nodes_to_check(self, docs: Block) -> list[Block]:
        return list(islice(filter(self._can_score, docs.iter("p")), MAX_SCORED))

    def _can_score(self, node: Block) -> bool:
        return len(node.text) >= MIN_SCORED_LENGTH and not self._paragraphs[node].is_link

    def is_highlink_density(self, element: Block) -> bool:
        return self._paragraphs[element].is_link

    def is_boostable(self, node: Block) -> bool:
        return self._paragraphs[node].is_prose and bool(super().is_boostable(node))


def main_paragraphs(outline: Outline, scope: Block, language: str | None) -> list[Paragraph]:
    """The paragraphs of the article. Where none is long enough for goose3 to score, all of the scope's."""
    best = _Goose(outline, language).calculate_best_node(scope)
    if best is None or best in scope.iterancestors():
        return outline.within(scope)
    paragraphs = _with_neighbours(outline, _widened(outline, best, scope), scope)
    return _lead(outline.within(scope), paragraphs[0]) + paragraphs


def _lead(paragraphs: list[Paragraph], first: Paragraph) -> list[Paragraph]:
    """The prose between the headline and the first paragraph chosen, such as an encyclopedia's summary."""
    between = dropwhile(lambda paragraph: not paragraph.is_headline, paragraphs[: paragraphs.index(first)])
    return [paragraph for paragraph in between if paragraph.is_prose]


def _with_neighbours(outline: Outline, best: Block, scope: Block) -> list[Paragraph]:
    """A lead or a closing paragraph often stands outside the chosen block: beside it, or further up in its article."""
    paragraphs = outline.within(best)
    while best is not scope and best.tag != "article":
        before = _up_to_last_prose(outline, best.itersiblings(preceding=True))
        after = _up_to_last_prose(outline, best.itersiblings())
        paragraphs = [*chain(*reversed(before)), *paragraphs, *chain(*after)]
        best = best.getparent() if scope.tag == "article" else scope
    return paragraphs


def _up_to_last_prose(outline: Outline, blocks: Iterable[Block]) -> list[list[Paragraph]]:
    groups = [outline.within(block) for block in blocks]
    while groups and not _is_mostly_prose(groups[-1]):
        groups.pop()
    return groups


def _is_mostly_prose(paragraphs: list[Paragraph]) -> bool:
    return prose_size(paragraphs) >= MIN_PROSE_SHARE * _size(paragraphs)


def without_links(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop links at either end, and links to other stories. A link that is a whole sentence is content."""
    solid = [not p.is_link or bool(_FULL_STOP.search(p.text)) for p in paragraphs]
    if not any(solid):
        return []
    inner = range(solid.index(True), len(solid) - solid[::-1].index(True))
    return [paragraphs[i] for i in inner if solid[i] or not paragraphs[i].is_teaser]


def prose_size(paragraphs: list[Paragraph]) -> int:
    return _size([paragraph for paragraph in paragraphs if paragraph.is_prose])


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(paragraph.text.encode()) for paragraph in paragraphs)


def story_scope(outline: Outline) -> Block:
    """Where to look: the `<article>` or `<main>` around the headline if it holds a story, or else the whole page."""
    for leaf, paragraph in outline.paragraphs.items():
        if paragraph.is_headline:
            for block in leaf.iterancestors("article", "main"):
                inside = outline.within(block)
                if (prose_size if block.tag == "article" else _size)(inside) >= MIN_STORY:
                    return block
    return outline.root


def _widened(outline: Outline, best: Block, scope: Block) -> Block:
    """goose3 picks one block, but pictures and advertisements cut many articles into several."""
    inside = outline.within(best)
    for outer in best.iterancestors():
        if best is scope or best.tag == "article":
            break
        if len(outer) > 1:
            wider = outline.within(outer)
            gain, added = prose_size(wider) - prose_size(inside), _size(wider) - _size(inside)
            if gain >= max(MIN_GAIN * prose_size(inside), MIN_PROSE_SHARE * added):
                best, inside = outer, wider
            elif added > MIN_GAIN * _size(inside):
                break
        if outer is scope or outer.tag == "article":
            break
    return best
