"""The project's own corpus format: one sentence a line, with all of its facts."""

import gzip
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from soie.records import Example, Fact, SoieError


def read_examples(path: Path, data: Path) -> list[Example]:
    """A line holds its `text`, or a `passage` that points into a file of the folder `data`."""
    examples = []
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    examples.append(_example(json.loads(line), data))
            except KeyError as error:
                raise SoieError(f"{path}, line {number}: the field {error} is missing") from error
            except (ValueError, TypeError, IndexError) as error:
                raise SoieError(f"{path}, line {number}: {error}") from error
    if not examples:
        raise SoieError(f"{path} holds no sentence")
    return examples


@lru_cache(maxsize=2)
def read_passages(path: Path) -> list[str]:
    with gzip.open(path) as lines:
        return [json.loads(line)["text"] for line in lines]


def _example(row: dict[str, Any], data: Path) -> Example:
    if "passage" in row:
        passage = row["passage"]
        text = read_passages(data / passage["file"])[passage["line"] - 1][slice(*passage["span"])]
    else:
        text = row["text"]
    facts = tuple(map(Fact.from_json, row["facts"]))
    for fact in facts:
        if not fact.object:
            raise ValueError("a fact has no object")
        for start, end in fact.subject + fact.predicate + fact.object:
            if not 0 <= start < end <= len(text):
                raise ValueError(f"the span [{start}, {end}] is not within the text")
    return Example(text, row.get("lang", "und"), facts)
