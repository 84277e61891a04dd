"""goose3, adapted: it chooses the element that holds the article, and the text is read from there untouched."""

import re

from goose3 import Article, Configuration
from goose3.extractors.content import ContentExtractor
from goose3.parsers import Parser
from goose3.text import StopWords, WordStats
from lxml import etree

from crawl.outline import TEXT

MAX_LINKED = 0.7
_WORD = re.compile(r"\w+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class _Parser(Parser):
    @classmethod
    def get_text(cls, node: etree._Element) -> str:
        return node.text or ""


class _StopWords(StopWords):
    def __init__(self, language: str) -> None:
        self.language = language

    def get_stopword_count(self, content: str) -> WordStats:
        stats = WordStats()
        stats.set_stopword_count(len(content.encode()) // 15)
        return stats


class _Extractor(ContentExtractor):
    def nodes_to_check(self, docs: etree._Element) -> list[etree._Element]:
        return list(docs.iter(TEXT))

    def is_highlink_density(self, element: etree._Element) -> bool:
        return _is_link(element)


def _is_link(paragraph: etree._Element) -> bool:
    return int(paragraph.get("linked")) > MAX_LINKED * len(paragraph.text)


def main_paragraphs(page: etree._Element) -> list[str]:
    config = Configuration()
    extractor = _Extractor(config, Article())
    extractor.parser, extractor.stopwords_class = _Parser, _StopWords
    best = extractor.calculate_best_node(page)
    return [] if best is None else [p.text for p in best.iter(TEXT) if not _is_link(p)]
