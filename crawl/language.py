"""The language of a text."""

from resiliparse.parse.lang import detect_fast

LANGUAGES = "ar bg cs da de el en es et fa fi fr he hi hr hu id it ja ko lt nl no pl pt ro ru sk sl sv th tr uk vi zh"
SAMPLE_LENGTH = 3000
MIN_LENGTH = 100
"""Shorter text says too little to overrule the language that its page declares."""


def detect_language(text: str, declared: str | None = None) -> str | None:
    """An ISO 639-1 code. The text decides, since pages often declare the language of their template."""
    if declared and len(text.encode()) < MIN_LENGTH:
        return declared
    found = detect_fast(text[:SAMPLE_LENGTH], langs=LANGUAGES.split())[0]
    return declared if found == "unknown" else str(found)
