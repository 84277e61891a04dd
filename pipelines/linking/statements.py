"""A page's extractions as statements, linked to the listed subjects."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from crawl.sentences import Sentence
from pipelines.facts.claims import claim_id, normalise, past_copula
from pipelines.facts.records import Link, Statement
from pipelines.facts.sources import sketch
from pipelines.facts.values import Value, typed_value
from pipelines.linking.clauses import main_clause
from pipelines.linking.coreference import Topic, follow
from pipelines.linking.lexicon import Lexicon, lexicon_for
from pipelines.linking.phrases import is_unresolved, whole_mention
from soie.records import Extraction, Fact, Kind, Spans
from soie.wording import phrase, predicate_phrase


class Drop(StrEnum):
    """Why a fact of the model's gave no statement."""

    UNLISTED = "about_no_listed_subject"
    SELF_REFERENCE = "self_reference"
    REPEATED = "repeated"


@dataclass(frozen=True)
class PageText:
    url: str
    text: str
    language: str | None

    @cached_property
    def story(self) -> bytes:
        return sketch(self.text)


@dataclass(frozen=True, slots=True)
class Linked:
    statements: list[Statement]
    dropped: Counter[Drop]


@dataclass(frozen=True, slots=True)
class _End:
    """The subject or the object of a claim."""

    text: str
    id: str | None = None
    link: Link | None = None
    unresolved: bool = False


def link_page(
    page: PageText, sentences: Sequence[Sentence], extractions: Sequence[Extraction], *, listed: bool, model: str
) -> Linked:
    """With a subject list, a fact is kept if its subject or its object is listed; without one, every fact is."""
    kept: dict[tuple[str, int], Statement] = {}
    dropped: Counter[Drop] = Counter()
    for sentence, fact, subject, lexicon in _with_subjects(page, sentences, extractions):
        obj = _end(sentence, fact.object, lexicon, is_subject=False)
        if subject.id is not None and subject.id == obj.id:
            if fact.kind is not Kind.SYNONYM:
                dropped[Drop.SELF_REFERENCE] += 1
                continue
            obj = _End(obj.text)
        if listed and subject.id is None and obj.id is None:
            dropped[Drop.UNLISTED] += 1
            continue
        statement = _statement(page, sentence, fact, subject, obj, lexicon, model)
        if kept.setdefault((statement.fact_id, sentence.start), statement) is not statement:
            dropped[Drop.REPEATED] += 1
    return Linked(list(kept.values()), dropped)


def _with_subjects(
    page: PageText, sentences: Sequence[Sentence], extractions: Sequence[Extraction]
) -> Iterator[tuple[Sentence, Fact, _End, Lexicon]]:
    """Each fact with its subject resolved, a sentence's surest fact first."""
    topic: Topic | None = None
    end = 0
    for sentence, extraction in zip(sentences, extractions, strict=True):
        lexicon = lexicon_for(sentence.text, page.language)
        if topic and page.text[end : sentence.start].strip():
            topic = None
        end = sentence.start + len(sentence.text)
        clause = main_clause(sentence, extraction.facts, lexicon) if topic or sentence.mentions else None
        topic = follow(topic, clause) if clause else None
        for fact in sorted(extraction.facts, key=lambda fact: -fact.confidence):
            if topic and topic.distance and fact.subject == topic.clause.subject:
                yield sentence, fact, _End(topic.written, topic.subject.id, Link.COREFERENCE), lexicon
            else:
                yield sentence, fact, _end(sentence, fact.subject, lexicon, is_subject=True), lexicon


def _end(sentence: Sentence, spans: Spans, lexicon: Lexicon, *, is_subject: bool) -> _End:
    text = phrase(sentence.text, spans)
    mention = whole_mention(sentence, spans, lexicon, possessive=is_subject)
    if mention and mention.subject:
        written = sentence.text[mention.start : mention.end]
        return _End(written, mention.subject.id, Link.ALIAS if mention.is_alias else Link.NAME)
    return _End(text, unresolved=mention is not None or is_unresolved(text, lexicon, is_subject=is_subject))


def _statement(
    page: PageText, sentence: Sentence, fact: Fact, subject: _End, obj: _End, lexicon: Lexicon, model: str
) -> Statement:
    predicate = predicate_phrase(sentence.text, fact) or past_copula(sentence.text, fact, lexicon)
    value = Value() if obj.id else typed_value(obj.text, fact.kind, predicate, lexicon.language)
    unresolved = subject.unresolved or obj.unresolved
    subject_key, object_key = (("id", e.id) if e.id else ("text", normalise(e.text, lexicon)) for e in (subject, obj))
    if value.date:
        object_key = ("date", value.date)
    scope = page.url if unresolved else ""
    return Statement(
        fact_id=claim_id(*subject_key, fact.kind, normalise(predicate, lexicon), *object_key, fact.status, scope),
        subject_id=subject.id,
        subject=subject.text,
        kind=fact.kind,
        predicate=predicate,
        object=obj.text,
        object_id=obj.id,
        status=fact.status,
        unresolved=unresolved,
        object_date=value.date,
        object_number=value.number,
        object_unit=value.unit,
        url=page.url,
        sentence=sentence.text,
        sentence_start=sentence.start,
        subject_spans=fact.subject,
        predicate_spans=fact.predicate,
        object_spans=fact.object,
        link=subject.link,
        object_link=obj.link,
        confidence=fact.confidence,
        model=model,
        story=page.story,
    )
