"""The statements of one claim as one fact, by a combine that can be split across workers in any way."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Self
from zlib import crc32

from pipelines.facts.records import Claim, MergedFact, Statement
from pipelines.facts.sources import Witness, count_sources, site_of

MAX_WITNESSES = 1000
"""Sources are counted among this many pages of a fact, chosen by hash, so that a tally stays small."""
_claim_fields = attrgetter(*(column.name for column in fields(Claim)))


@dataclass(slots=True)
class Tally:
    """Adding and merging are associative and commutative."""

    wordings: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    witnesses: set[Witness] = field(default_factory=set)
    confidence: float = 0.0

    def add(self, statement: Statement) -> Self:
        self.wordings[_claim_fields(statement)] += 1
        wording = f"{statement.subject}\n{statement.predicate}\n{statement.object}".casefold()
        self.witnesses.add(Witness(site_of(statement.url), wording, statement.story))
        self.confidence = max(self.confidence, statement.confidence)
        self._trim(2 * MAX_WITNESSES)
        return self

    def merge(self, other: "Tally") -> Self:
        self.wordings.update(other.wordings)
        self.witnesses |= other.witnesses
        self.confidence = max(self.confidence, other.confidence)
        self._trim(2 * MAX_WITNESSES)
        return self

    def fact(self) -> MergedFact:
        self._trim(MAX_WITNESSES)
        claim = next(iter(self.wordings)) if len(self.wordings) == 1 else max(self.wordings, key=self._rank)
        sources = 1 if len(self.witnesses) == 1 else count_sources(self.witnesses)
        return MergedFact(*claim, self.confidence, self.wordings.total(), sources)  # type: ignore[call-arg]

    def _rank(self, wording: tuple[Any, ...]) -> tuple[int, int, str]:
        """The commonest; of equals, the fullest."""
        text = " ".join(map(str, wording))
        return self.wordings[wording], len(text), text

    def _trim(self, beyond: int) -> None:
        if len(self.witnesses) > beyond:
            self.witnesses = set(heapq.nsmallest(MAX_WITNESSES, self.witnesses, key=_draw))


def _draw(witness: Witness) -> tuple[int, Witness]:
    return crc32(witness.story, crc32(witness.site.encode())), witness


def merge_statements(statements: Iterable[Statement]) -> MergedFact:
    """The statements must share one `fact_id`."""
    tally = Tally()
    for statement in statements:
        tally.add(statement)
    return tally.fact()
