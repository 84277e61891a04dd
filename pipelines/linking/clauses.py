"""The main subject of a sentence, as far as its facts show it."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from crawl.sentences import Sentence
from pipelines.linking.lexicon import Lexicon
from soie.records import Fact, Kind, Spans
from soie.wording import phrase

QUOTED = regex.compile(r"[\"“„«「][^\"“”„«»「」]{20,}+[\"”“»」]")
_OPENING_CLAUSE = regex.compile(r"(\w+) [^,]*+,")


@dataclass(frozen=True, slots=True)
class Clause:
    """`facts` are those of the whole sentence. An unsaid subject is empty, and starts where its first fact does."""

    sentence: Sentence
    facts: Sequence[Fact]
    lexicon: Lexicon
    subject: Spans
    start: int

    @property
    def subject_text(self) -> str:
        return phrase(self.sentence.text, self.subject)

    @property
    def own_facts(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.subject == self.subject]


def main_clause(sentence: Sentence, facts: Sequence[Fact], lexicon: Lexicon) -> Clause | None:
    """That of the first subject that is not inside something else.

    It may be inside a quotation, an opening "while" clause, or a phrase, as Norvale is in "Norvale CEO Ilse Varnik".
    """
    text = sentence.text
    wholes = {fact.subject for fact in facts} | {fact.object for fact in facts if fact.kind is Kind.DESCRIPTION}
    wholes |= {(match.span(),) for match in QUOTED.finditer(text)}
    if (opening := _OPENING_CLAUSE.match(text)) and opening[1].lower() in lexicon.subordinators:
        wholes.add((opening.span(),))
    free = [fact for fact in facts if not fact.subject or not _is_part(text, fact.subject, wholes)]
    if not free:
        return None
    first = min(free, key=_start)
    return Clause(sentence, facts, lexicon, first.subject, _start(first))


def _start(fact: Fact) -> int:
    return (fact.subject or fact.predicate or fact.object)[0][0]


def _is_part(text: str, subject: Spans, wholes: set[Spans]) -> bool:
    first, last = subject[0][0], subject[-1][1]
    inside = any(start <= first and last <= end for whole in wholes if whole != subject for start, end in whole)
    return inside or text.startswith(("'s", "’s", "的"), last)
