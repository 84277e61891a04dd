"""Where sentences start and end."""

from collections.abc import Iterator

import sentencex

DEFAULT_LANGUAGE = "en"


def sentence_spans(text: str, language: str | None) -> Iterator[tuple[int, int, int]]:
    """The start, end and line number of each sentence, without the spaces around it. No sentence crosses a line."""
    offset = 0
    for number, line in enumerate(text.split("\n")):
        for found in sentencex.get_sentence_boundaries(language or DEFAULT_LANGUAGE, line):
            piece = line[found["start_index"] : found["end_index"]]
            if stripped := piece.strip():
                start = offset + found["start_index"] + piece.index(stripped[0])
                yield start, start + len(stripped), number
        offset += len(line) + 1
