"""Ties "it", "she", "the company" or an unsaid subject to the listed subject of the sentence before.

Only the plainest case is linked: both are the main subject of their sentence, they are of one sort,
and the sentence before offers nothing else of that sort.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from crawl.sentences import Sentence
from crawl.subjects import Subject
from pipelines.linking.lexicon import Lexicon, Sort
from pipelines.linking.phrases import anaphor_sort, noun_sort, whole_mention, words_of
from pipelines.linking.selection import MAX_DISTANCE
from pipelines.linking.sorts import is_name_word, name_sort, rival_sorts
from soie.records import Fact, Kind, Spans
from soie.wording import phrase

_QUOTATION = regex.compile(r"[\"“„«「『]")


@dataclass(frozen=True, slots=True)
class Topic:
    """The listed subject that a sentence is about, and the sorts of whatever else a pronoun could take up there."""

    subject: Subject
    written: str
    sort: Sort
    rivals: Sort
    distance: int = 0


def follow(
    topic: Topic | None, sentence: Sentence, facts: Sequence[Fact], lexicon: Lexicon
) -> tuple[Spans | None, Topic | None]:
    """The subject phrase of this sentence that continues `topic`, if one does, and the topic that it leaves."""
    main = main_subject(sentence.text, facts)
    if main is None:
        return None, None
    own = [fact for fact in facts if fact.subject == main]
    mention = whole_mention(sentence, main, lexicon)
    if mention and mention.subject:
        sort = _described_sort(sentence.text, own, lexicon) or name_sort(mention.subject, lexicon)
        if topic and topic.subject == mention.subject:
            sort = sort & topic.sort or sort
        rivals = rival_sorts(sentence, facts, main, mention.subject, lexicon)
        return None, Topic(mention.subject, sentence.text[mention.start : mention.end], sort, rivals)
    if topic is None or topic.distance >= MAX_DISTANCE:
        return None, None
    wanted = (anaphor_sort(phrase(sentence.text, main), lexicon) or Sort(0)) if main else Sort.ANY
    fitting = wanted & topic.sort & (_described_sort(sentence.text, own, lexicon) or Sort.ANY)
    if not fitting or wanted & topic.rivals or not _is_free(topic, sentence, main, own, lexicon):
        return None, None
    rivals = rival_sorts(sentence, facts, main, topic.subject, lexicon)
    return main, replace(topic, sort=fitting, rivals=rivals, distance=topic.distance + 1)


def main_subject(text: str, facts: Sequence[Fact]) -> Spans | None:
    """The first subject that is not a part of something else, as Norvale is in "Norvale CEO Ilse Varnik"."""
    wholes = [fact.subject for fact in facts] + [fact.object for fact in facts if fact.kind is Kind.DESCRIPTION]
    free = [
        fact
        for fact in facts
        if not fact.subject
        or not (
            text.startswith(("'s", "’s", "的"), fact.subject[-1][1])
            or any(_is_within(fact.subject, whole) for whole in wholes)
        )
    ]
    return min(free, key=_opening).subject if free else None


def _opening(fact: Fact) -> int:
    return (fact.subject or fact.predicate or fact.object)[0][0]


def _is_within(part: Spans, whole: Spans) -> bool:
    return part != whole and any(start <= part[0][0] and part[-1][1] <= end for start, end in whole)


def _described_sort(text: str, own: Sequence[Fact], lexicon: Lexicon) -> Sort | None:
    if any(fact.kind in (Kind.BORN, Kind.DIED) for fact in own):
        return Sort.PERSON
    described = (noun_sort(phrase(text, fact.object), lexicon) for fact in own if fact.kind is Kind.DESCRIPTION)
    return next(filter(None, described), None)


def _is_free(topic: Topic, sentence: Sentence, main: Spans, own: Sequence[Fact], lexicon: Lexicon) -> bool:
    """Whether nothing in its own sentence claims the phrase, or shows that it stands for something else."""
    start = min(map(_opening, own))
    lead_in = sentence.text[:start]
    if _QUOTATION.search(lead_in) or sentence.text.endswith(("?", "？")):
        return False
    if not main and not lexicon.drops_subjects:
        return False
    if lexicon.empty_subject.match(sentence.text, pos=start):
        return False
    # "It sued Norvale" is not about Norvale, and in "After Brimlow Labs left, it shrank" there is a nearer name.
    if any(mention.start < start or mention.subject == topic.subject for mention in sentence.mentions):
        return False
    return lexicon.capitalises_nouns or not any(map(is_name_word, words_of(lead_in)[1:]))
