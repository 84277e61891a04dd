"""Typed values of objects: dates from dateparser, numbers from Babel's locale data."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex
from babel import Locale
from babel.numbers import NumberFormatError, parse_decimal

from soie.records import Kind

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

MAX_VALUE_LENGTH = 48
_ISO_LENGTH = {"year": 4, "month": 7, "day": 10}
_YEAR = regex.compile(r"(?<!\d)(?:1\d|20|21)\d\d(?!\d)")
_TIME_WORDS = regex.compile(r"(?i)\b(?:in|on|since|until|from|by|born|died|en|em|de|desde|hasta|até|im|seit|bis)\b")
_ALL_DIGITS_DATE = regex.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}")
_DATE_OPENER = regex.compile(r"(?i)^(?:el|o|dem|den|Jahre?) ")
_NO_UNIT = regex.compile(r"^(?:BCE?|AD|CE)$|[多余餘十百千月日号]|世[纪紀]|年.|左右|以[上下]|^[A-Z]$")
_UNIT = r"\p{Latin}[\p{Latin}²³/]*|%|\p{Sc}|°[CF]|\p{Han}{1,4}"
_SHORT_SCALES = {"bn": 10**9, "mio.": 10**6, "mrd.": 10**9}


@dataclass(frozen=True, slots=True)
class Value:
    date: str | None = None
    number: float | None = None
    unit: str | None = None


def typed_value(text: str, kind: Kind, predicate: str, language: str) -> Value:
    """The value of an object that is a date or an exact quantity and nothing more. Doubt gives no value."""
    if len(text) > MAX_VALUE_LENGTH or kind in (Kind.DESCRIPTION, Kind.SYNONYM) or not any(map(str.isdigit, text)):
        return Value()
    text = " ".join(text.split())
    if _YEAR.fullmatch(text):
        # "Employs 2000" and "opened in 2000" differ only in the predicate. German needs no preposition for a year.
        dated = kind is not Kind.RELATION or language == "de" or _TIME_WORDS.search(predicate)
        return Value(date=text) if dated else Value()
    date = _date(text, language) if _YEAR.search(text) else None
    return Value(date=date) if date else _quantity(text, language)


def is_calendar_word(word: str) -> bool:
    return word.lower() in _calendar_words()


@lru_cache(maxsize=1 << 14)
def _date(text: str, language: str) -> str | None:
    if (digits := _ALL_DIGITS_DATE.fullmatch(text)) and language == "en":
        first, second = map(int, digits.groups())
        if first != second and max(first, second) <= 12:  # 01/02/2024 is two days in English.
            return None
    found = _date_parser(language).get_date_data(_DATE_OPENER.sub("", text))
    if found.date_obj is None or found.period not in _ISO_LENGTH or str(found.date_obj.year) not in text:
        return None
    if found.period == "year" and not text.endswith("年"):  # The parser reads "2000 m" as a year.
        return None
    if found.period == "month" and not regex.search(r"\p{L}", text):  # 2010-11 is a season.
        return None
    return found.date_obj.date().isoformat()[: _ISO_LENGTH[found.period]]


def _quantity(text: str, language: str) -> Value:
    match = _quantity_pattern(language).fullmatch(text)
    if match is None or (match["currency"] and match["unit"]):
        return Value()
    unit = match["currency"] or match["unit"]
    if unit and (is_calendar_word(unit) or _NO_UNIT.search(unit)):
        return Value()
    try:
        number = parse_decimal(match["number"].replace("−", "-"), locale=language, strict=True)
    except NumberFormatError:
        return Value()
    scale = _scales(language)[match["scale"].lower()] if match["scale"] else 1
    return Value(number=float(number * Decimal(scale)), unit=unit)


@cache
def _quantity_pattern(language: str) -> regex.Pattern[str]:
    gap = " ?" if language == "zh" else r"(?: (?:de )?|(?=[%°\p{Sc}]))"
    return regex.compile(
        rf"(?:(?P<currency>\p{{Lu}}{{0,2}}\p{{Sc}}) ?)?(?P<number>[-−]?[0-9]+(?:[.,][0-9]+)*)"
        rf"(?: ?(?P<scale>(?i:\L<scales>)))?(?:{gap}(?P<unit>{_UNIT}))?",
        scales=list(_scales(language)),
    )


@cache
def _scales(language: str) -> dict[str, int]:
    """The language's words for thousands, millions and so on: "billion" is 10^9 in English and 10^12 in German."""
    scales = dict(_SHORT_SCALES)
    for patterns in Locale(language).compact_decimal_formats["long"].values():
        for size, pattern in patterns.items():
            if pattern.pattern.count("0") == 1 and (word := " ".join(pattern.pattern.strip("0").lower().split())):
                scales[word] = int(size)
    return scales


@cache
def _calendar_words() -> frozenset[str]:
    locales = map(Locale, ("en", "es", "pt", "de"))
    tables = [names["format"]["wide"] for locale in locales for names in (locale.months, locale.days)]
    return frozenset(name.lower() for table in tables for name in table.values())


@cache
def _date_parser(language: str) -> "DateDataParser":
    from dateparser.date import DateDataParser  # Slow to import, and many runs meet no full date.

    return DateDataParser(languages=[language], settings={"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year"]})
