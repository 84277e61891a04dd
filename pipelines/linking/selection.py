"""Which sentences of a page go to the model."""

from collections.abc import Sequence
from functools import cache

import regex

from crawl.sentences import Sentence
from pipelines.linking.lexicon import Lexicon, lexicon_for

MAX_DISTANCE = 4
"""How many sentences after a mention can still continue it."""
MAX_LEAD_IN = 60
"""How far into a sentence, in characters, its subject is looked for."""


def select_sentences(sentences: Sequence[Sentence], listed: bool, language: str | None = None) -> list[Sentence]:
    """The sentences that name a listed subject, and the unbroken run after each that may continue it."""
    if not listed:
        return list(sentences)
    selected = []
    reach = 0
    for sentence in sentences:
        if any(mention.subject for mention in sentence.mentions):
            reach = MAX_DISTANCE
        elif reach and may_continue(sentence.text, lexicon_for(sentence.text, language)):
            reach -= 1
        else:
            reach = 0
            continue
        selected.append(sentence)
    return selected


def may_continue(sentence: str, lexicon: Lexicon) -> bool:
    """An unsaid subject leaves no word to look for, so any sentence of such a language may."""
    return lexicon.drops_subjects or _anaphors(lexicon).search(sentence, endpos=MAX_LEAD_IN) is not None


@cache
def _anaphors(lexicon: Lexicon) -> regex.Pattern[str]:
    return regex.compile(
        r"(?i)\b(?:\L<pronouns>|\L<openers>\s+\L<nouns>)\b",
        pronouns=list(lexicon.anaphors),
        openers=list(lexicon.definite | lexicon.demonstratives),
        nouns=list(lexicon.nouns),
    )
