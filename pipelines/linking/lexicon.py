"""The small words that linking turns on, read from one file a language in `languages/`."""

import tomllib
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache
from importlib.resources import files

import regex

_ENGLISH = frozenset({"the", "is", "of", "and", "it", "its", "she", "with", "by", "to"})
_OTHER = frozenset({"de", "en", "y", "que", "es", "em", "e", "é", "do", "da", "und", "ist", "von", "mit", "im"})
_WORD = regex.compile(r"\w+")
_HAN = regex.compile(r"\p{Han}")


class Sort(Flag):
    """What a word can stand for."""

    PERSON = auto()
    GROUP = auto()
    PLACE = auto()
    PRODUCT = auto()
    OTHER = auto()
    THING = GROUP | PLACE | PRODUCT | OTHER
    ANY = PERSON | THING


@dataclass(frozen=True, eq=False)
class Lexicon:
    """All words are in lower case. `languages/en.toml` explains each list."""

    language: str
    definite: frozenset[str]
    indefinite: frozenset[str]
    demonstratives: frozenset[str]
    possessives: frozenset[str]
    pronouns: frozenset[str]
    vague: frozenset[str]
    present: frozenset[str]
    past: frozenset[str]
    locatives: frozenset[str]
    speech: frozenset[str]
    subordinators: frozenset[str]
    anaphors: dict[str, Sort]
    nouns: dict[str, Sort]
    empty_subject: regex.Pattern[str]

    @property
    def spaced(self) -> bool:
        return self.language != "zh"

    def holds(self, text: str, words: frozenset[str]) -> bool:
        return not words.isdisjoint(_WORD.findall(text.lower())) if self.spaced else any(word in text for word in words)

    @property
    def drops_subjects(self) -> bool:
        return self.language in ("zh", "es", "pt")

    @property
    def capitalises_nouns(self) -> bool:
        return self.language == "de"


def lexicon_for(sentence: str, language: str | None) -> Lexicon:
    """The sentence's script and small words outrank its page's language. Any other language is read as English."""
    if not sentence.isascii() and 4 * len(_HAN.findall(sentence)) > len(sentence):
        return load_lexicon("zh")
    if language not in ("es", "pt", "de"):
        return load_lexicon("en")
    own, words = load_lexicon(language), sentence.lower().split()
    english = sum(word in _ENGLISH for word in words)
    is_english = english > sum(word in own.definite or word in own.indefinite or word in _OTHER for word in words)
    return load_lexicon("en") if is_english else own


@cache
def load_lexicon(language: str) -> Lexicon:
    lists = tomllib.loads((files(__package__) / "languages" / f"{language}.toml").read_text("utf-8"))
    anaphors, nouns = (
        {word: Sort[sort.upper()] for sort, words in lists.pop(name).items() for word in words.split()}
        for name in ("anaphors", "nouns")
    )
    empty_subject = regex.compile(lists.pop("empty_subject"), regex.IGNORECASE | regex.VERBOSE)
    plain = {name: frozenset(words.split()) for name, words in lists.items()}
    return Lexicon(language, anaphors=anaphors, nouns=nouns, empty_subject=empty_subject, **plain)
