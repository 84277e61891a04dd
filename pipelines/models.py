"""The model of a run, with DetIE beside it if it is USE.

USE gives only the facts whose subject it is told. DetIE then supplies the rest: those in which a listed subject
is the object, and those whose subject is a pronoun.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import soie
from crawl.sentences import Sentence
from soie import checkpoint
from soie.extractor import Extractor
from soie.records import Extraction, Fact, Query, SoieError, Spans
from soie.subjects import about

OPEN_MODEL = "detie"


@dataclass(frozen=True, slots=True)
class Answer:
    """`supplied` holds the subjects of those facts that the run's own model did not give."""

    extraction: Extraction
    supplied: frozenset[Spans] = frozenset()


@dataclass(frozen=True)
class Models:
    main: Extractor
    companion: Extractor | None

    @classmethod
    def load(cls, model: str, min_confidence: float | None, expected: str) -> Self:
        """`expected` is the fingerprint that the snapshot will bear."""
        main = soie.load(model, min_confidence)
        companion = soie.load(OPEN_MODEL, min_confidence) if main.needs_subject else None
        if fingerprint([main, companion] if companion else [main]) != expected:
            raise SoieError(f"a worker's weights for {model} are not those with which the run was launched")
        return cls(main, companion)

    def name(self) -> str:
        """A method, since only those reach a model in another process."""
        return self.main.name

    def answer(self, sentences: Sequence[Sentence]) -> list[Answer]:
        everything = (self.companion or self.main).answer([Query(sentence.text) for sentence in sentences])
        if not self.companion:
            return [Answer(extraction) for extraction in everything]
        queries = [Query(s.text, tuple((m.start, m.end) for m in s.mentions if m.subject)) for s in sentences]
        return list(map(_joined, queries, self.main.answer(queries), everything))


def _joined(query: Query, own: Extraction, everything: Extraction) -> Answer:
    covered = about(everything, query.subjects).facts
    rest = tuple(fact for fact in everything.facts if fact not in covered)
    kept = tuple(fact for fact in own.facts if not any(_of_a_longer_name(query.text, fact, other) for other in rest))
    extraction = replace(own, facts=kept + rest, failure=own.failure or everything.failure)
    return Answer(extraction, frozenset(fact.subject for fact in rest))


def _of_a_longer_name(text: str, fact: Fact, other: Fact) -> bool:
    """Whether `other` says the same of a subject that runs on from the fact's, as 中国银行 does from 中国.

    USE takes its subject on trust, and in a script without spaces a name is found inside any other.
    """
    if (fact.kind, fact.predicate, fact.object) != (other.kind, other.predicate, other.object):
        return False
    [(start, end)] = fact.subject
    return any(
        first <= start and end <= last and (text[first:start][-1:].isalpha() or text[end:last][:1].isalpha())
        for first, last in other.subject
    )


def fingerprint(models: Sequence[Extractor | checkpoint.Manifest]) -> str:
    return "+".join(model.fingerprint for model in models)


def verify(model: str, listed: bool) -> list[checkpoint.Manifest]:
    """The manifests of the models that would be loaded, the main one first."""
    manifest = checkpoint.verify(model)
    if manifest.architecture == OPEN_MODEL:
        return [manifest]
    if not listed:
        raise SoieError(f"the model {model} finds facts about given subjects: give --subjects, or use {OPEN_MODEL}")
    return [manifest, checkpoint.verify(OPEN_MODEL)]
