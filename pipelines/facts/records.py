"""A statement is one sentence's word on a claim; a merged fact is the claim with all of its support."""

from dataclasses import dataclass
from enum import StrEnum

from soie.records import Kind, Spans, Status


class Link(StrEnum):
    """How a phrase was tied to a listed subject."""

    NAME = "name"
    ALIAS = "alias"
    COREFERENCE = "coreference"


@dataclass(frozen=True, slots=True)
class Claim:
    """What a fact says. The ids are those of listed subjects.

    `unresolved` marks a subject or object that means nothing off its page, such as "it" or "the company".
    `object_date` is ISO 8601 at the precision stated: 2014, 2014-05 or 2014-05-03.
    """

    fact_id: str
    subject_id: str | None
    subject: str
    kind: Kind
    predicate: str
    object: str
    object_id: str | None
    status: Status
    unresolved: bool
    object_date: str | None
    object_number: float | None
    object_unit: str | None


@dataclass(frozen=True, slots=True)
class Statement(Claim):
    """A row of `evidence`. `link` belongs to the subject; `story` is a sketch of the page that gives copies away."""

    url: str
    sentence: str
    sentence_start: int
    subject_spans: Spans
    predicate_spans: Spans
    object_spans: Spans
    link: Link | None
    object_link: Link | None
    confidence: float
    model: str
    story: bytes


@dataclass(frozen=True, slots=True)
class MergedFact(Claim):
    """A row of `facts`, but for its dates. The wording is the commonest, and the confidence the highest."""

    confidence: float
    evidence_count: int
    source_count: int
