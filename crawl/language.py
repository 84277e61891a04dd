"""The language of a text."""

import re
from typing import cast

from resiliparse.parse.lang import detect_fast

LANGUAGES = "ar bg cs da de el en es et fa fi fr he hi hr hu id it ja ko lt nl no pl pt ro ru sk sl sv th tr uk vi zh"
SAMPLE_LENGTH = 3000
MIN_LENGTH = 80
SURE_LENGTH = 1000
PLAUSIBLE = 8
"""Below `SURE_LENGTH`, the declared language stands if it is among this many best guesses."""
CHINESE_SHARE = 0.3

_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u30fa]")


def detect_language(text: str, declared: str | None = None) -> str | None:
    """An ISO 639-1 code. The text decides, since pages often declare the language of their template."""
    sample = text[:SAMPLE_LENGTH]
    han = len(_HAN.findall(sample))
    if han > CHINESE_SHARE * len(sample) and len(_KANA.findall(sample)) < CHINESE_SHARE * han:
        return "zh"
    if len(sample) < MIN_LENGTH:
        return declared
    ranked = cast("list[tuple[str, int]]", detect_fast(sample, langs=LANGUAGES.split(), n_results=PLAUSIBLE))
    guesses = [code for code, _ in ranked]
    return declared if not guesses or (len(sample) < SURE_LENGTH and declared in guesses) else guesses[0]
