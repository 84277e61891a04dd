"""When two statements make the same claim."""

import json
import unicodedata
from functools import cache, lru_cache
from hashlib import blake2b

import regex

from pipelines.linking.lexicon import Lexicon
from soie.records import Fact, Kind

ID_BYTES = 12
_ENGLISH_ARTICLES = frozenset({"the", "a", "an"})
_QUOTES = regex.compile(r"[\"“”„«»《》「」『』\p{Cf}]")
_SPELLED = r"[[\p{L}\p{N}]--\p{Han}]"
_IDLE_SPACE = regex.compile(rf"(?V1)(?<!{_SPELLED}) | (?!{_SPELLED})")


def claim_id(*parts: str) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=ID_BYTES).hexdigest()


@lru_cache(maxsize=1 << 16)
def normalise(text: str, lexicon: Lexicon) -> str:
    """The phrase without its case, articles, quotation marks and spacing."""
    words = _QUOTES.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'").replace("n't", " not").split()
    articles = _articles(lexicon)
    if words and not lexicon.spaced and words[0][:2] in articles and words[0][2:]:  # 一家, 一个
        words[0] = words[0][2:]
    last = len(words) - 1
    # A last word is no article ("vitamin A", "se mudó a"), nor is a capital inside ("Series A round").
    kept = [
        word
        for place, word in enumerate(words)
        if word.lower() not in articles or place == last or (place > 0 and word == "A")
    ]
    return _IDLE_SPACE.sub("", " ".join(kept).casefold())


@cache
def _articles(lexicon: Lexicon) -> frozenset[str]:
    others = {"another", "otro", "otra", "outro", "outra"}
    return _ENGLISH_ARTICLES | (lexicon.definite | lexicon.indefinite) - others


def past_copula(sentence: str, fact: Fact, lexicon: Lexicon) -> str:
    """The "was" of a description in the past. The model gives no predicate there, but it is another claim than "is"."""
    if fact.kind is not Kind.DESCRIPTION:
        return ""
    start = fact.subject[-1][1] if fact.subject else 0
    found = _copulas(lexicon).findall(sentence[start : fact.object[0][0]])
    return found[-1].lower() if found and found[-1].lower() in lexicon.past else ""


@cache
def _copulas(lexicon: Lexicon) -> regex.Pattern[str]:
    edge = r"\b" if lexicon.spaced else ""
    return regex.compile(rf"(?i){edge}\L<forms>{edge}", forms=list(lexicon.present | lexicon.past))
