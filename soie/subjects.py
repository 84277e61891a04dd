"""The facts about a given subject."""

from collections.abc import Iterable
from dataclasses import replace

from soie.records import Extraction, Span, Spans
from soie.words import split_words

ARTICLES = frozenset(
    "the a an el la los las un una o os as um uma der die das den dem des ein eine".split()  # noqa: SIM905
)


def occurrences(text: str, names: Iterable[str]) -> Spans:
    """Each place where one of the names stands as whole words."""
    present = [name for name in map(str.strip, names) if name and name in text]
    if not present:
        return ()
    words = split_words(text)
    ends = {end for _, end in words}
    places = {(start, start + len(name)) for name in present for start, _ in words if text.startswith(name, start)}
    return tuple(sorted(place for place in places if place[1] in ends))


def about(extraction: Extraction, subjects: Spans | None) -> Extraction:
    """Keep the facts whose whole subject is at one of the places, a leading article aside."""
    if subjects is None:
        return extraction
    wanted = {without_article(extraction.text, place) for place in subjects}
    facts = (f for f in extraction.facts if len(f.subject) == 1)
    return replace(extraction, facts=tuple(f for f in facts if without_article(extraction.text, *f.subject) in wanted))


def without_article(text: str, span: Span) -> Span:
    first, space, _ = text[slice(*span)].partition(" ")
    return (span[0] + len(first) + 1, span[1]) if space and first.lower() in ARTICLES else span
