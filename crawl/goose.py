"""goose3's scoring, adapted to an outline. Its cleaner and formatter are not used, since they delete words."""

import re
from functools import cache
from itertools import islice

from goose3 import Article, Configuration
from goose3.extractors.content import ContentExtractor
from goose3.parsers import Parser
from goose3.text import StopWords, WordStats

from crawl.outline import Block, Outline

MIN_SCORED_LENGTH = 15
MAX_SCORED = 2000
"""goose3 is quadratic in the paragraphs that it scores. The chosen block is read whole, however long."""
UNSPACED_PER_STOP_WORD = 5
LETTERS_PER_STOP_WORD = 25

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def best_block(outline: Outline, scope: Block, language: str | None) -> Block | None:
    """The block inside the scope that goose3 takes for the article, if any paragraph is long enough to score."""
    best = _Goose(outline, language).calculate_best_node(scope)
    return None if best in scope.iterancestors() else best


class _Parser(Parser):
    @classmethod
    def get_text(cls, node: Block) -> str:
        return str(node.text)


class _StopWords(StopWords):
    """Scripts without spaces, and languages without a list, get an estimate from the length."""

    def get_stopword_count(self, content: str) -> WordStats:
        listed = sum(map(self._stop_words.__contains__, content.lower().split()))
        unspaced = 0 if content.isascii() else len(_UNSPACED.findall(content)) // UNSPACED_PER_STOP_WORD
        stats = WordStats()
        stats.set_stopword_count(max(listed + unspaced, len(content) // LETTERS_PER_STOP_WORD))
        return stats


class _Goose(ContentExtractor):
    def __init__(self, outline: Outline, language: str | None) -> None:
        config = Configuration()
        config.target_language = language or "en"
        super().__init__(config, Article())
        stop_words = _StopWords(self.get_language())
        stop_words.get_stopword_count = cache(stop_words.get_stopword_count)  # type: ignore[method-assign]
        self.parser, self.stopwords_class = _Parser, lambda language: stop_words
        self._paragraphs = outline.paragraphs

    def nodes_to_check(self, docs: Block) -> list[Block]:
        return list(islice(filter(self._can_score, docs.iter("p")), MAX_SCORED))

    def _can_score(self, node: Block) -> bool:
        return len(node.text) >= MIN_SCORED_LENGTH and not self._paragraphs[node].is_link

    def update_node_count(self, node: Block, add_to_count: int) -> None:
        """goose3 never reads this count."""

    def is_highlink_density(self, element: Block) -> bool:
        return self._paragraphs[element].is_link

    def is_boostable(self, node: Block) -> bool:
        return self._paragraphs[node].is_prose and bool(super().is_boostable(node))
