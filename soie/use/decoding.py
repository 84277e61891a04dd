"""Tag tables to facts: Algorithm 1, with scores. Needs no torch."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from soie.records import KINDS, STATUSES, Fact, Kind, Spans, Status
from soie.tokens import Tokens
from soie.use.tags import LIVE_LOGIT, Cells, Element, Table, Tag

MAX_PIECES = 6
BEAM = 64
"""The most paths followed at each hop. Unsure tags could otherwise make their number explode."""
MIN_SCORE = 0.02
OVERRULED = 0.6
"""The share of its score that a fact keeps if caution changed its status, which is then more often wrong than right."""

Tags = defaultdict[tuple[int, int, int], dict[int, float]]
"""(table, tag, row) -> column -> probability"""
Verdict = tuple[Status, float]
"""A cell's status, and the share of their score that its facts keep."""
Path = tuple[Element, tuple[float, ...]]
"""An element and the probability of each tag on the way."""


def decode(cells: Cells[NDArray], sentences: Sequence[Tokens], caution: NDArray | float = 0) -> list[list[Fact]]:
    """`caution` is taken from the logits of the statuses."""
    tags: list[Tags] = [defaultdict(dict) for _ in sentences]
    statuses: list[dict[tuple[int, int, int], Verdict]] = [{} for _ in sentences]
    live, names = np.nonzero(cells.tags > LIVE_LOGIT)
    chances = 1 / (1 + np.exp(-cells.tags[live, names]))
    likeliest, cautious = cells.statuses[live].argmax(1), (cells.statuses[live] - caution).argmax(1)
    columns = cells.places[live], names, chances, cautious, np.where(cautious == likeliest, 1, OVERRULED)
    for (sentence, table, i, j), tag, chance, status, share in zip(*(c.tolist() for c in columns), strict=True):
        tags[sentence][table, tag, i][j] = chance
        statuses[sentence][table, i, j] = STATUSES[status], share
    return [_discount_rivals(_facts(*parts)) for parts in zip(tags, statuses, sentences, strict=True)]


def _facts(tags: Tags, statuses: dict[tuple[int, int, int], Verdict], tokens: Tokens) -> Iterator[Fact]:
    def fact(
        kind: Kind, verdict: Verdict, predicate: Element, obj: Element, chances: tuple[float, ...]
    ) -> Iterator[Fact]:
        """The tags of one fact tend to fail together, so its score lies between their product and their minimum."""
        status, share = verdict
        score = share * math.sqrt(math.prod(chances) * min(chances))
        parts = [tuple((tokens.words[a][0], tokens.words[b][1]) for a, b in element) for element in (predicate, obj)]
        free = [place for place in tokens.subjects if not _overlap((place,), parts[0] + parts[1])]
        if score >= MIN_SCORE and free and not _overlap(parts[0], parts[1]):
            start = (parts[0] or parts[1])[0][0]
            subject = min(free, key=lambda place: (place[0] > start, abs(place[0] - start)))
            yield Fact(kind, status, (subject,), parts[0], parts[1], score)

    objects = _elements(tags, Table.OBJECT)
    for (obj, chances), (number, kind) in product(objects, enumerate(KINDS)):
        if kind is not Kind.RELATION and (chance := tags[Table.OBJECT, Tag.KIND + number, obj[0][0]].get(obj[0][1])):
            yield from fact(kind, statuses[Table.OBJECT, *obj[0]], (), obj, (*chances, chance))
    # Any object may be aligned, whatever its kind: the paper's prose allows synonyms and hyponyms.
    for (predicate, first), (obj, second) in product(_elements(tags, Table.PREDICATE), objects):
        begins = tags[Table.ALIGNMENT, Tag.BEGINS, predicate[0][0]].get(obj[0][0])
        ends = tags[Table.ALIGNMENT, Tag.ENDS, predicate[-1][1]].get(obj[-1][1])
        if begins and ends:
            verdict = statuses[Table.ALIGNMENT, predicate[0][0], obj[0][0]]
            yield from fact(Kind.RELATION, verdict, predicate, obj, (*first, *second, begins, ends))


def _discount_rivals(facts: Iterable[Fact]) -> list[Fact]:
    """Not in the paper. Tags are scored one by one, so a fact can come out in several wordings, of which one is right.

    As in soft non-maximum suppression, a wording keeps its score times the chance that its surest rival is wrong.
    Predicates that overlap with one and the same object are a list ("plans to build and sell drones"), not rivals.
    """
    ranked: list[tuple[Fact, int, int]] = []
    for fact in sorted(facts, key=lambda fact: -fact.confidence):
        predicate, obj = _bits(fact.predicate), _bits(fact.object)
        rivals = (
            other.confidence
            for other, other_predicate, other_obj in ranked
            if _nested(obj, other_obj)
            and bool(predicate) == bool(other_predicate)
            and (_nested(predicate, other_predicate) or (obj != other_obj and predicate & other_predicate))
        )
        ranked.append((replace(fact, confidence=fact.confidence * (1 - max(rivals, default=0))), predicate, obj))
    return [fact for fact, _, _ in ranked]


def _bits(spans: Spans) -> int:
    """One bit for each character."""
    return sum((1 << end) - (1 << start) for start, end in spans)


def _nested(some: int, others: int) -> bool:
    return some & others in (some, others)


def _elements(tags: Tags, table: Table) -> list[Path]:
    """Follow the hops from each head to each tail."""

    def extend(paths: list[Path], tag: Tag) -> list[Path]:
        longer = [
            ((*element, (start, end)), (*chances, hop, chance))
            for element, chances in paths
            for start, hop in tags[table, Tag.HOP, element[-1][1]].items()
            for end, chance in tags[table, tag, start].items()
            if start > element[-1][1] + 1
        ]
        return heapq.nlargest(BEAM, longer, key=lambda path: math.prod(path[1]))

    def starts(tag: Tag) -> list[Path]:
        rows = [(key[2], row) for key, row in tags.items() if key[:2] == (table, tag)]
        return [(((start, end),), (chance,)) for start, row in rows for end, chance in row.items()]

    finished, unfinished = starts(Tag.WHOLE), starts(Tag.HEAD)
    for _ in range(MAX_PIECES - 1):
        finished += extend(unfinished, Tag.TAIL)
        unfinished = extend(unfinished, Tag.BODY)
    return finished


def _overlap(some: Spans, others: Spans) -> bool:
    return any(a < d and c < b for (a, b), (c, d) in product(some, others))
