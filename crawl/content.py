"""goose3, adapted: it chooses the block that holds the article, and the text is read from there untouched.

Its cleaner and formatter are not used, since they delete words and short paragraphs.
"""

import re
from itertools import islice

from goose3 import Article, Configuration
from goose3.extractors.content import ContentExtractor
from goose3.parsers import Parser
from goose3.text import StopWords, WordStats
from lxml.etree import _Element as Block

from crawl.outline import Outline, Paragraph

# Lengths are in UTF-8 bytes, which weigh a Chinese sentence about as much as its translation.
MIN_ARTICLE_PROSE = 200
"""An `<article>` with the headline and this much prose is the story, however much else the page has."""
MIN_GAIN = 0.2
MIN_PROSE_SHARE = 0.8
"""The choice widens to an outer block that adds `MIN_GAIN` of its prose, if this share of the addition is prose."""
MIN_TEASER = 30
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
    if best is None:
        return outline.within(scope)
    best = _widened(outline, best)
    if best is scope or best.tag == "article":
        return outline.within(best)
    # A lead or a closing paragraph often stands just outside the block that holds the rest.
    around = scope if scope.tag == "article" else best.getparent()
    holders = {best, *best.iterancestors()}
    blocks = list(around)
    own = [i for i, block in enumerate(blocks) if block in holders or _is_mostly_prose(outline.within(block))]
    return [paragraph for block in blocks[own[0] : own[-1] + 1] for paragraph in outline.within(block)]


def _is_mostly_prose(paragraphs: list[Paragraph]) -> bool:
    return prose_size(paragraphs) >= MIN_PROSE_SHARE * _size(paragraphs)


def without_links(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop links at either end, and links to other stories. A link that is a whole sentence is content."""
    solid = [not p.is_link or bool(_FULL_STOP.search(p.text)) for p in paragraphs]
    if not any(solid):
        return []
    inner = range(solid.index(True), len(solid) - solid[::-1].index(True))
    return [
        paragraphs[i] for i in inner if solid[i] or paragraphs[i].is_verbatim or _size([paragraphs[i]]) < MIN_TEASER
    ]


def prose_size(paragraphs: list[Paragraph]) -> int:
    return _size([paragraph for paragraph in paragraphs if paragraph.is_prose])


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(paragraph.text.encode()) for paragraph in paragraphs)


def story_scope(outline: Outline) -> Block:
    headlines = (leaf for leaf, paragraph in outline.paragraphs.items() if paragraph.is_headline)
    article = next((article for leaf in headlines for article in leaf.iterancestors("article")), None)
    return article if article is not None and prose_size(outline.within(article)) >= MIN_ARTICLE_PROSE else outline.root


def _widened(outline: Outline, best: Block) -> Block:
    """goose3 picks one block, but pictures and advertisements cut many articles into several."""
    inside = outline.within(best)
    for outer in best.iterancestors():
        if best.tag == "article":
            break
        if len(outer) > 1:
            wider = outline.within(outer)
            gain, added = prose_size(wider) - prose_size(inside), _size(wider) - _size(inside)
            if gain >= max(MIN_GAIN * prose_size(inside), MIN_PROSE_SHARE * added):
                best, inside = outer, wider
            elif added > MIN_GAIN * _size(inside):
                break
        if outer.tag == "article":
            break
    return best
