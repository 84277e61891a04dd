"""What several teachers make of a sentence together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from soie.extractor import Extractor
from soie.records import STATUSES, Example, Extraction, Fact, Query
from soie.scoring.exact import part_text, wording
from soie.subjects import occurrences

ASK_ABOVE = 0.25
"""USE is asked about the subject of each fact to which a DetIE teacher gives this confidence."""


@dataclass(frozen=True, slots=True)
class Opinion:
    facts: Sequence[Fact]
    subjects: frozenset[str] | None = None
    """If given, the teacher was asked about these alone, and has no say on another subject's facts."""


def consult(teachers: Sequence[Extractor], sentences: Sequence[str], min_confidence: float) -> list[Example]:
    """The sentences that every teacher can read, with the facts that they agree on."""
    found = list(zip(*(teacher.extract(sentences) for teacher in teachers if not teacher.needs_subject), strict=True))
    queries = [_query(text, extractions) for text, extractions in zip(sentences, found, strict=True)]
    answers = [teacher.answer(queries) for teacher in teachers if teacher.needs_subject]
    examples = []
    for query, unasked, *asked in zip(queries, found, *answers, strict=True):
        if not any(extraction.failure for extraction in (*unasked, *asked)):
            subjects = frozenset(part_text(query.text, (place,)) for place in query.subjects or ())
            opinions = [Opinion(e.facts) for e in unasked] + [Opinion(e.facts, subjects) for e in asked]
            examples.append(Example(query.text, "und", consensus(query.text, opinions, min_confidence)))
    return examples


def _query(text: str, extractions: Sequence[Extraction]) -> Query:
    likely = (fact for extraction in extractions for fact in extraction.facts if fact.confidence >= ASK_ABOVE)
    return Query(text, occurrences(text, {text[slice(*fact.subject[0])] for fact in likely if len(fact.subject) == 1}))


def consensus(text: str, opinions: Sequence[Opinion], min_confidence: float) -> tuple[Fact, ...]:
    """A fact's confidence is its mean over the teachers with a say, who vote on its status with their confidences.

    Teachers agree if their words do. Where those stand twice in the sentence, the first teacher gives the place.
    """
    votes = defaultdict(list)
    for opinion in opinions:
        ranked = sorted(opinion.facts, key=lambda fact: fact.confidence)
        for words, fact in {wording(text, fact): fact for fact in ranked}.items():
            votes[words].append(fact)
    agreed = []
    for (_, subject, _, _), same in votes.items():
        voters = sum(opinion.subjects is None or subject in opinion.subjects for opinion in opinions)
        mean = round(sum(fact.confidence for fact in same) / voters, 2)
        if mean >= min_confidence:
            status = max(STATUSES, key=lambda status: sum(fact.confidence for fact in same if fact.status is status))
            agreed.append(replace(same[0], status=status, confidence=mean))
    return tuple(agreed)
