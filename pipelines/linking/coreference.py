"""Ties "it", "she", "the company" or an unsaid subject to the listed subject of the sentence before.

Only the plainest case is linked: both are the main subject of their sentence, they are of one sort,
and the sentence before offers nothing else of that sort.
"""

from dataclasses import dataclass, replace

import regex

from crawl.subjects import Subject
from pipelines.linking.clauses import Clause
from pipelines.linking.lexicon import Sort
from pipelines.linking.phrases import anaphor_sort, whole_mention, words_of
from pipelines.linking.selection import MAX_DISTANCE
from pipelines.linking.sorts import described_sort, is_name_word, mention_sort, rival_sorts
from soie.records import Kind

_QUOTATION = regex.compile(r"[\"“„«「『]")
_CHINESE_LEAD_IN = regex.compile(
    r"[\d\s，,－—~-]*+(?:[\d年月日至到起间初底末，,]|[于於自从從在后後来來曾经經亦也并並又还現现目前同次早先]){0,24}"
)
"""Dates and adverbs. Anything more before a Chinese verb may be a subject that the model missed."""


@dataclass(frozen=True, slots=True)
class Topic:
    """The listed subject that `clause` is about, as last written."""

    subject: Subject
    written: str
    sort: Sort
    clause: Clause
    distance: int = 0


def follow(topic: Topic | None, clause: Clause) -> Topic | None:
    """What a sentence is about. At a distance above 0, its main subject continues the topic before it."""
    mention = whole_mention(clause.sentence, clause.subject, clause.lexicon)
    if mention and mention.subject:
        sort = described_sort(clause) or mention_sort(clause, mention.start, mention.subject)
        if topic and topic.subject == mention.subject and topic.distance:
            sort = topic.sort
        return Topic(mention.subject, clause.sentence.text[mention.start : mention.end], sort, clause)
    if topic and topic.distance < MAX_DISTANCE and (shared := _fit(topic, clause)) and _is_free(topic, clause):
        return replace(topic, sort=shared, clause=clause, distance=topic.distance + 1)
    return None


def _fit(topic: Topic, clause: Clause) -> Sort | None:
    """The sort that the topic and the clause's subject share, unless the sentence before has another candidate."""
    lexicon, before = clause.lexicon, topic.clause
    unsaid = Sort.ANY if lexicon.drops_subjects else None
    wanted = anaphor_sort(clause.subject_text, lexicon) if clause.subject else unsaid
    if wanted is None:
        return None
    fitting = wanted & topic.sort & (described_sort(clause) or Sort.ANY)
    if Sort.OTHER in wanted and (fitting != Sort.PERSON or not lexicon.spaced):
        # "It" can also be what was said, or what happened: "Norvale grew. It was a surprise."
        is_comment = _describes(clause) and not described_sort(clause) and not _describes(before) and not topic.distance
        if is_comment or lexicon.holds(before.sentence.text, lexicon.speech):
            return None
    # An unsaid subject carries on the last one, so only a rival of the same sort is a doubt.
    contested = wanted if clause.subject else fitting & ~Sort.OTHER
    if all(fact.kind is not Kind.RELATION for fact in before.own_facts):  # A definition puts nothing else forward.
        contested &= ~Sort.OTHER
    return None if contested & rival_sorts(before, topic.subject) else fitting


def _describes(clause: Clause) -> bool:
    return any(fact.kind is Kind.DESCRIPTION for fact in clause.own_facts)


def _is_free(topic: Topic, clause: Clause) -> bool:
    """Whether nothing in its own sentence claims the phrase, or shows that it stands for something else."""
    sentence, lexicon = clause.sentence, clause.lexicon
    lead_in = sentence.text[: clause.start]
    if _QUOTATION.search(lead_in) or sentence.text.endswith(("?", "？")):
        return False
    is_formal_you = clause.subject_text == "Sie" and clause.start > 0
    if is_formal_you or lexicon.empty_subject.match(sentence.text, pos=clause.start):
        return False
    # "It sued Norvale" is not about Norvale, and in "After Brimlow Labs left, it shrank" there is a nearer name.
    if any(mention.start < clause.start or mention.subject == topic.subject for mention in sentence.mentions):
        return False
    if not lexicon.spaced:
        return bool(clause.subject or _CHINESE_LEAD_IN.fullmatch(lead_in))
    return lexicon.capitalises_nouns or not any(map(is_name_word, words_of(lead_in)[1:]))
