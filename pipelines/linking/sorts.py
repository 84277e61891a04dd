"""Guesses at whether a name is a person or a thing, and at what else in a sentence a pronoun could stand for."""

import regex

from crawl.subjects import Subject
from pipelines.facts.values import is_calendar_word
from pipelines.linking.clauses import Clause
from pipelines.linking.lexicon import Lexicon, Sort
from pipelines.linking.phrases import LEGAL_FORMS, noun_sort, whole_mention, words_of
from soie.records import Fact, Kind
from soie.wording import phrase

GROUP_WORDS = LEGAL_FORMS | frozenset(
    """labs laboratories robotics systems technologies technology industries motors holdings capital partners ventures
    energy electric electronics media networks airlines airways aerospace pharmaceuticals foods records studios games
    solutions international global united fc news times post press council committee department ministry 科技 实验室
    """.split()  # noqa: SIM905
)
_PERSONAL_NAME = regex.compile(
    r"\p{Lu}[\p{L}'’-]*\p{Ll}(?: (?:\p{Lu}\.|de|da|do|dos|del|van|von|bin|al))*(?: \p{Lu}[\p{L}'’-]*\p{Ll}){1,2}"
    r"|\p{Han}+[·•・]\p{Han}[\p{Han}·•・]*"
)
_TITLE = regex.compile(r"\b(?:Mrs?|Ms|Dr|Prof|Sir|President|Senator|Herr|Frau|Sra?)\.? $")
_DOER = regex.compile(r"(?:\w{3}(?:[eo]r|ist|ant|ent|ee|ian)|man|son|wife|husband|friend|child|boy|girl|aide)$")
"""Endings of nouns that may be people: a manager, her daughter."""
_HIS_OR_HER = frozenset({"he", "him", "his", "she", "her", "他", "她"})
_SHORT_CHINESE_NAME = regex.compile(r"\p{Han}{2,3}")


def is_name_word(word: str) -> bool:
    return word[0].isupper() and not is_calendar_word(word)


def described_sort(clause: Clause) -> Sort | None:
    """What the sentence itself says that its subject is."""
    own, text = clause.own_facts, clause.sentence.text
    if any(fact.kind in (Kind.BORN, Kind.DIED) for fact in own):
        return Sort.PERSON
    sorts = (noun_sort(phrase(text, fact.object), clause.lexicon) for fact in own if fact.kind is Kind.DESCRIPTION)
    return next(filter(None, sorts), None)


def mention_sort(clause: Clause, start: int, subject: Subject) -> Sort:
    """A title before a name shows a person, and in English "the" shows a thing."""
    before = clause.sentence.text[:start]
    if _TITLE.search(before):
        return Sort.PERSON
    sort = name_sort(subject.name, clause.lexicon)
    return Sort.THING if sort == Sort.PERSON and before.lower().split()[-1:] == ["the"] else sort


def name_sort(name: str, lexicon: Lexicon) -> Sort:
    if any(word in GROUP_WORDS for word in words_of(name.lower())[1:]) or name.endswith(("公司", "科技", "实验室")):
        return Sort.GROUP
    if _SHORT_CHINESE_NAME.fullmatch(name):
        return Sort.ANY
    told = noun_sort(name, lexicon) if " " in name or not lexicon.spaced else None
    return told or (Sort.PERSON if _PERSONAL_NAME.fullmatch(name) else Sort.THING)


def rival_sorts(clause: Clause, topic: Subject) -> Sort:
    """The sorts of the other names and newly introduced things that the sentence puts forward."""
    sentence, facts, main, lexicon = clause.sentence, clause.facts, clause.subject, clause.lexicon
    rivals = Sort(0)
    descriptions = {fact.object for fact in facts if fact.kind is not Kind.RELATION and fact.subject == main}
    settings = {fact.object for fact in facts if _is_setting(sentence.text, fact, lexicon)}
    phrases = {fact.subject for fact in facts} | {fact.object for fact in facts if fact.kind is Kind.RELATION}
    for spans in phrases - descriptions - settings - {main, ()}:
        text = phrase(sentence.text, spans)
        if whole_mention(sentence, spans, lexicon) is None and text.lower() not in lexicon.anaphors:
            rivals |= _phrase_sort(text, lexicon)
    if lexicon.holds(sentence.text[: clause.start], _HIS_OR_HER):  # "His aunt Mara Holt agreed."
        rivals |= Sort.PERSON
    aside = [span for spans in descriptions | settings for span in spans]
    for mention in sentence.mentions:
        if mention.subject != topic and not any(start <= mention.start < end for start, end in aside):
            rivals |= name_sort(mention.subject.name, lexicon) if mention.subject else Sort.ANY
    return rivals


def _is_setting(text: str, fact: Fact, lexicon: Lexicon) -> bool:
    before = text[: fact.object[0][0]].rstrip().lower()
    return (before.rpartition(" ")[2] if lexicon.spaced else before[-1:]) in lexicon.locatives


def _phrase_sort(text: str, lexicon: Lexicon) -> Sort:
    words = words_of(text)
    if not words:
        return Sort(0)
    if not lexicon.spaced:
        introduced = text.startswith(tuple(lexicon.indefinite))
        return noun_sort(text, lexicon) or (Sort.OTHER if introduced else Sort(0))
    opener = words[0].lower()
    if opener in lexicon.indefinite or opener in lexicon.definite or opener in lexicon.possessives:
        return noun_sort(text, lexicon) or (Sort.OTHER | Sort.PERSON if _DOER.search(text) else Sort.OTHER)
    if is_name_word(words[0]) and is_name_word(words[-1]) and not (lexicon.capitalises_nouns and text.endswith("en")):
        return name_sort(text, lexicon)
    return Sort(0)
