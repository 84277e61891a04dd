"""The parts of a fact as text."""

import regex

from soie.records import Fact, Spans

OBJECT_PLACE = "…"
PREPOSITIONS = frozenset(
    """about above across after against along amid among around as at because before behind below beside besides between
    beyond by despite during following for from if in inside into like near of on once outside over since through
    throughout to towards under unlike until upon via when where while with within without
    a al ante bajo como con contra de del desde durante en entre hacia hasta para por según sin sobre tras
    à ao aos após às até com da das do dos em na nas no nos pela pelo segundo sem sob
    ab als am an auf aus bei beim bis durch für gegen im mit nach neben seit trotz über um unter vom von vor während
    wegen zu zum zur zwischen""".split()  # noqa: SIM905
)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]")


def phrase(text: str, spans: Spans) -> str:
    """The pieces in sentence order."""
    return _join([text[start:end] for start, end in spans])


def predicate_phrase(text: str, fact: Fact) -> str:
    """The predicate in reading order, with the object's place marked where it is not last.

    "In 1984 she won the Cup" gives "won the Cup in", and "于2014年创立" gives "于…创立".
    """
    pieces = [text[start:end] for start, end in fact.predicate]
    if len(pieces) > 1 and _is_fronted(pieces[0], fact):
        return _join([*pieces[1:], pieces[0][0].lower() + pieces[0][1:]])
    before = sum(start < fact.object[0][0] for start, _ in fact.predicate)
    if 0 < before < len(pieces):
        pieces.insert(before, OBJECT_PLACE)
    return _join(pieces)


def _is_fronted(piece: str, fact: Fact) -> bool:
    """Whether the predicate's first piece is a preposition that stands ahead of its clause."""
    words = piece.lower().split()
    if not fact.subject:
        return len(words) == 1 and words[0] in PREPOSITIONS
    return words[-1] in PREPOSITIONS and fact.predicate[0][0] < fact.subject[0][0] < fact.predicate[-1][0]


def _join(pieces: list[str]) -> str:
    joined = ""
    for piece in pieces:
        tight = not joined or _UNSPACED.match(joined[-1]) or _UNSPACED.match(piece)
        joined += piece if tight else f" {piece}"
    return joined
