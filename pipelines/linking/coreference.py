"""Ties "it", "she", "the company" or an unsaid subject to the listed subject of the sentence before.

Only the plainest case is linked: both are the main subject of their sentence, they are of one sort,
and the sentence before offers nothing else of that sort.
"""

from dataclasses import dataclass, replace

import regex

from crawl.subjects import Subject
from pipelines.linking.clauses import QUOTED, Clause
from pipelines.linking.lexicon import Sort
from pipelines.linking.phrases import anaphor_sort, whole_mention, words_of
from pipelines.linking.selection import MAX_DISTANCE
from pipelines.linking.sorts import described_sort, is_name_word, mention_sort, rival_sorts
from soie.records import Kind

_QUOTATION = regex.compile(r"[\"“„«「『]")
_PRETERITE = regex.compile(r"(?i)(?:\w+(?:ó|ou|eu|iu)|fue|foi|tuvo|teve|hizo|fez)\b")
_NOT_SINGULAR_SIE = regex.compile(r"(?:\w Sie|\b(?:\p{Ll}+e[rl]?n|sind) sie)$")
"""The formal "you", and "they"."""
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
    if not _goes_on(topic, clause, is_pronoun=Sort.OTHER in wanted, fitting=fitting):
        return None
    # An unsaid subject carries on the last one, so only a rival of the same sort is a doubt.
    contested = wanted if clause.subject else fitting & ~Sort.OTHER
    if all(fact.kind is not Kind.RELATION for fact in before.own_facts):  # A definition puts nothing else forward.
        contested &= ~Sort.OTHER
    return None if contested & rival_sorts(before, topic.subject) else fitting


def _goes_on(topic: Topic, clause: Clause, *, is_pronoun: bool, fitting: Sort) -> bool:
    """Whether the sentence reads as more about the topic. `is_pronoun` is for "it" and an unsaid subject."""
    lexicon, before = clause.lexicon, topic.clause
    if _reports_speech(before):
        # Someone is quoted in passing: only more speech is surely theirs.
        if fitting == Sort.PERSON and clause.subject:
            return _reports_speech(clause)
        if is_pronoun:
            return False
    if not is_pronoun or _describes(before) or topic.distance:
        return True
    if not clause.subject and lexicon.spaced:  # A verb in the present could be a command.
        return _PRETERITE.match(clause.sentence.text, pos=clause.start) is not None
    # "Norvale grew. It was a surprise."
    return fitting == Sort.PERSON or not _describes(clause) or described_sort(clause) is not None


def _reports_speech(clause: Clause) -> bool:
    text = clause.sentence.text
    return clause.lexicon.holds(text, clause.lexicon.speech) or QUOTED.search(text) is not None


def _describes(clause: Clause) -> bool:
    return any(fact.kind is Kind.DESCRIPTION for fact in clause.own_facts)


def _is_free(topic: Topic, clause: Clause) -> bool:
    """Whether nothing in its own sentence claims the phrase, or shows that it stands for something else."""
    sentence, lexicon = clause.sentence, clause.lexicon
    lead_in = sentence.text[: clause.start]
    if _QUOTATION.search(lead_in) or sentence.text.endswith(("?", "？")):
        return False
    if _NOT_SINGULAR_SIE.search(lead_in + clause.subject_text) or lexicon.empty_subject.match(
        sentence.text, pos=clause.start
    ):
        return False
    # "It sued Norvale" is not about Norvale, and in "After Brimlow Labs left, it shrank" there is a nearer name.
    if any(mention.start < clause.start or mention.subject == topic.subject for mention in sentence.mentions):
        return False
    if not lexicon.spaced:
        return bool(clause.subject or _CHINESE_LEAD_IN.fullmatch(lead_in))
    return lexicon.capitalises_nouns or not any(map(is_name_word, words_of(lead_in)[1:]))
