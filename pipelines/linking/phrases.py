"""What a phrase refers to, as far as its own words tell."""

from collections.abc import Iterable

import regex

from crawl.folding import fold
from crawl.mentions import Mention
from crawl.sentences import Sentence
from pipelines.linking.lexicon import Lexicon, Sort, load_lexicon
from soie.records import Spans

LEGAL_FORMS = frozenset(
    "inc incorporated corp corporation co ltd limited llc plc gmbh ag se sa ltda oü 公司 有限公司 股份有限公司".split()  # noqa: SIM905
)
MAX_POINTING_WORDS = 3
"""Beyond this, an object that opens with "that" is a clause."""
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:-[\p{L}\p{N}\p{M}]+)*")
_CLOSING_POSSESSIVE = regex.compile(r"['’]s$")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def whole_mention(sentence: Sentence, spans: Spans, lexicon: Lexicon, *, possessive: bool = False) -> Mention | None:
    """The mention that is the whole phrase, but for a definite article, a legal form and punctuation.

    "Norvale's former lawyer" is not Norvale. With `possessive`, "Norvale's" alone is.
    """
    inside = [m for m in sentence.mentions if any(start < m.end and m.start < end for start, end in spans)]
    if not inside or any(mention.subject != inside[0].subject for mention in inside):
        return None
    phrase = {place for start, end in spans for place in range(start, end)}
    named = {place for mention in inside for place in range(mention.start, mention.end)}
    odd = phrase ^ named
    rest = "".join(
        sentence.text[at] if at in odd else " " for at in range(min(phrase | named), max(phrase | named) + 1)
    )
    cut = inside[0].start - min(phrase | named)
    before, after = rest[:cut], _CLOSING_POSSESSIVE.sub("", rest[cut:]) if possessive else rest[cut:]
    articles = lexicon.definite | {"the"}
    if not set(words_of(fold(before))) <= articles:
        return None
    allowed = LEGAL_FORMS | articles if phrase < named else LEGAL_FORMS
    return inside[0] if set(words_of(fold(after.replace(".", "")))) <= allowed else None


def is_unresolved(phrase: str, lexicon: Lexicon, *, is_subject: bool) -> bool:
    """Whether the phrase is empty, a pronoun, or otherwise means nothing off its page.

    As an object, "the" alone does not make it so: "makes the drones" is the claim "makes drones".
    """
    written = words_of(phrase)
    if not written:
        return not phrase.strip()
    if not lexicon.spaced:
        return _is_unresolved_chinese("".join(written), lexicon, is_subject)
    # A short page's language is often guessed wrongly, and an English pronoun is no name in any of them.
    return any(_points_away(written, each, is_subject) for each in {lexicon, load_lexicon("en")})


def _points_away(written: list[str], lexicon: Lexicon, is_subject: bool) -> bool:
    words = [word.lower() for word in written]
    first, *rest = words
    if not rest:
        if len(first) > 1 and written[0].isupper():  # US, IT, WHO
            return False
        alone = (lexicon.pronouns, lexicon.anaphors, lexicon.demonstratives, lexicon.possessives, lexicon.definite)
        return any(first in each for each in alone) or (is_subject and _is_vague(first, lexicon))
    titled = not lexicon.capitalises_nouns and all(word[0].isupper() for word in written)  # My Chemical Romance
    if first in lexicon.possessives or (first in lexicon.definite and rest[0] in lexicon.possessives):
        return not titled
    if first in lexicon.demonstratives:
        return not titled and (is_subject or first != "that" or len(words) <= MAX_POINTING_WORDS)
    if first not in lexicon.definite and not (is_subject and first in lexicon.indefinite):
        return is_subject and all(word in lexicon.pronouns or word in ("of", "no", "the") for word in words)
    if _is_vague(words[-1], lexicon) and (len(rest) == 1 or written[-1].islower()):
        return is_subject or len(words) <= MAX_POINTING_WORDS
    nameless = all(word.islower() for word in written[1:])
    return is_subject and nameless and first in lexicon.definite


def _is_vague(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.nouns or word in lexicon.vague


def _is_unresolved_chinese(phrase: str, lexicon: Lexicon, is_subject: bool) -> bool:
    if phrase in lexicon.pronouns or phrase in lexicon.anaphors or (is_subject and _is_vague(phrase, lexicon)):
        return True
    # 本 opens names too (本田), so it points only before a known noun.
    openers = (lexicon.demonstratives | lexicon.possessives) - {"本"}
    return phrase.startswith(tuple(openers)) or anaphor_sort(phrase, lexicon) is not None


def anaphor_sort(phrase: str, lexicon: Lexicon) -> Sort | None:
    """What a pronoun or a phrase such as "the company" can stand for; None for any other phrase."""
    if phrase.lower() in lexicon.anaphors and not (len(phrase) > 1 and phrase.isupper()):
        return lexicon.anaphors[phrase.lower()]
    if not lexicon.spaced:
        nouns = (phrase.removeprefix(opener) for opener in lexicon.demonstratives if phrase.startswith(opener))
        return _first_sort([*nouns, phrase] if phrase == "公司" else nouns, lexicon)
    match words_of(phrase.lower()):
        case [opener, noun] if opener in lexicon.definite or opener in lexicon.demonstratives:
            return lexicon.nouns.get(noun)
    return None


def noun_sort(phrase: str, lexicon: Lexicon) -> Sort | None:
    """The sort of the last known noun before any complement: "a maker of toy cars" is a group."""
    if not lexicon.spaced:
        return _first_sort((phrase[-length:] for length in (3, 2, 1)), lexicon)
    head = regex.split(r"(?i)\s(?:of|in|for|by|from|with|de|del|do|da|en|em|für|von|mit|aus)\s", phrase)[0]
    words = words_of(head.lower())
    if lexicon.capitalises_nouns and words:  # Drohnenhersteller
        return _first_sort((words[-1][cut:] for cut in range(max(1, len(words[-1]) - 3))), lexicon)
    return _first_sort(words[-1:] if lexicon.language == "en" else words, lexicon)


def _first_sort(nouns: Iterable[str], lexicon: Lexicon) -> Sort | None:
    return next((lexicon.nouns[noun] for noun in nouns if noun in lexicon.nouns), None)
