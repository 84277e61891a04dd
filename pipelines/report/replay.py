"""What became of each sentence about a subject. The model runs again, since only the facts kept are stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

import pyarrow.compute as pc

from crawl.sentences import Sentence
from crawl.subjects import Subject
from pipelines import models
from pipelines.linking.statements import PageText, link_page
from pipelines.store import Recipe, Snapshot, Table
from soie.records import Extraction

MAX_SENTENCES = 200
MAX_UNSURE = 3
"""Candidates under the threshold shown for a sentence."""
Row = dict[str, Any]


class Fate(StrEnum):
    KEPT = "kept"
    UNLINKED = "not linked"
    UNSURE = "below the threshold"


@dataclass(frozen=True)
class Replay:
    sentence: str
    facts: list[tuple[Fate, Row]]
    failure: str | None


def replay(
    snapshot: Snapshot, page: Row, sentences: Sequence[Sentence], subject: Subject, listed: bool
) -> tuple[Replay, ...]:
    """The sentences that name the subject or gave a fact about it."""
    stored = defaultdict(list)
    for row in snapshot.read(Table.EVIDENCE, filter=pc.field("url") == page["url"]).to_pylist():
        stored[row["sentence_start"]].append(row)
    if listed:
        stored = defaultdict(
            list, {start: [r for r in rows if _is_about(r, subject)] for start, rows in stored.items()}
        )
    chosen = [s for s in sentences if _names(s, subject) or (listed and stored[s.start])][:MAX_SENTENCES]
    failures = {row["start"]: row["reason"] for row in page["failed_sentences"] or ()}
    replays = []
    for sentence, answer in zip(chosen, _extract(snapshot, chosen), strict=True):
        kept = stored[sentence.start]
        lost = list(_lost(page, sentence, answer, subject, kept, snapshot.commit.recipe))
        facts = [(Fate.KEPT, row) for row in kept] + lost
        replays.append(Replay(sentence.text, facts, failures.get(sentence.start)))
    return tuple(replays)


def can_replay(snapshot: Snapshot) -> bool:
    """Whether the model is still the one that made the snapshot."""
    return snapshot.commit.recipe.model_fingerprint in ("", _fingerprint(snapshot.commit.recipe.model))


def _fingerprint(model: str) -> str:
    return models.fingerprint(models.verify(model, listed=True))


def _extract(snapshot: Snapshot, sentences: Sequence[Sentence]) -> list[models.Answer]:
    if not can_replay(snapshot):
        return [models.Answer(Extraction(sentence.text)) for sentence in sentences]
    model = snapshot.commit.recipe.model
    return models.Models.load(model, 0, _fingerprint(model)).answer(sentences)


def _lost(
    page: Row, sentence: Sentence, answer: models.Answer, subject: Subject, kept: list[Row], recipe: Recipe
) -> Iterator[tuple[Fate, Row]]:
    """The sure facts that are about something else, and the best of the unsure ones about the subject."""

    def is_sure(row: Row) -> bool:
        threshold = recipe.companion_confidence if row["subject_spans"] in answer.supplied else None
        return row["confidence"] >= (recipe.min_confidence if threshold is None else threshold)

    text = PageText(page["url"], sentence.text, page["language"])
    places = {_place(row) for row in kept}
    found = link_page(text, [replace(sentence, start=0)], [answer.extraction], listed=False, model="").statements
    rows = [row for row in map(asdict, found) if _place(row) not in places]
    yield from ((Fate.UNLINKED, r) for r in rows if is_sure(r) and not _is_about(r, subject))
    unsure = [row for row in rows if not is_sure(row) and _is_about(row, subject)]
    yield from ((Fate.UNSURE, row) for row in unsure[:MAX_UNSURE])


def _place(row: Row) -> tuple[str, str]:
    return row["predicate"], row["object"]


def _is_about(row: Row, subject: Subject) -> bool:
    return subject.id in (row["subject_id"], row["object_id"])


def _names(sentence: Sentence, subject: Subject) -> bool:
    return any(mention.subject == subject for mention in sentence.mentions)
