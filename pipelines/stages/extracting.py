"""From documents to statements: sentences, mentions, the model, linking."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import apache_beam as beam

import soie
from crawl.mentions import Mention
from crawl.sentences import Sentence, split_sentences
from pipelines import progress
from pipelines.facts.records import Statement
from pipelines.forgetting import covers_subject
from pipelines.linking.selection import select_sentences
from pipelines.linking.statements import PageText, link_page
from pipelines.stages.records import Counts, Document
from pipelines.stages.run_inference import ModelHandler, RunInference
from pipelines.store import Forgotten
from pipelines.subject_list import SubjectList
from soie.extractor import Extractor
from soie.records import Extraction, Query

BATCH_SENTENCES = 2048
"""Handed to the model at a time. It sorts them by length, and batches them under its budget of padded tokens."""


@dataclass(frozen=True, slots=True)
class Selected:
    document: Document
    mentions: Sequence[Mention] = ()
    sentences: Sequence[Sentence] = ()


@dataclass(frozen=True, slots=True)
class Extracted:
    """A document with all that was found in it. `failed_sentences` pairs a sentence's start with a reason."""

    document: Document
    statements: list[Statement]
    sentences: int
    mentions: list[tuple[str, int, int]]
    """For each subject: its id, its mentions, and the ambiguous ones that could be its."""
    failed_sentences: list[tuple[int, str]]
    counts: Counts = field(repr=False)


class ExtractFacts(beam.PTransform):
    """Each `Document` to an `Extracted`. Every worker must be able to read `subjects`, and a `model` that is a path."""

    def __init__(
        self,
        subjects: SubjectList | str | None = None,
        model: str = "detie",
        min_confidence: float | None = None,
        forgotten: Forgotten | None = None,
    ) -> None:
        super().__init__()
        self.subjects = SubjectList.at(subjects) if isinstance(subjects, str) else subjects
        self.handler = Handler(model, min_confidence)
        self.forgotten = forgotten or Forgotten()

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        return (
            documents
            | "Select" >> beam.Map(select, self.subjects)
            | "Infer" >> RunInference(self.handler)
            | "Link" >> beam.Map(link, self.subjects is not None, self.forgotten)
        )


def select(document: Document, subjects: SubjectList | None) -> Selected:
    """A page that names no subject is not even split."""
    text, language = document.text, document.capture.language
    mentions = subjects.index().find(text) if text and subjects else []
    if not text or (subjects and not mentions):
        return Selected(document)
    sentences = select_sentences(split_sentences(text, language, mentions), subjects is not None, language)
    return Selected(document, mentions, sentences)


class Handler(ModelHandler[Selected, tuple[Selected, list[Extraction], str], Extractor]):
    def __init__(self, model: str, min_confidence: float | None) -> None:
        super().__init__()
        self.model, self.min_confidence = model, min_confidence

    def load_model(self) -> Extractor:
        return soie.load(self.model, self.min_confidence)

    def batch_elements_kwargs(self) -> dict[str, Any]:
        return {"min_batch_size": BATCH_SENTENCES, "max_batch_size": BATCH_SENTENCES, "element_size_fn": _weight}

    def get_num_bytes(self, batch: Sequence[Selected]) -> int:
        return sum(len(sentence.text) for page in batch for sentence in page.sentences)

    def run_inference(
        self, batch: Sequence[Selected], model: Extractor, inference_args: dict[str, Any] | None = None
    ) -> Iterator[tuple[Selected, list[Extraction], str]]:
        queries = [Query(sentence.text) for page in batch for sentence in page.sentences]
        answers: list[Extraction] = []
        for start in range(0, len(queries), BATCH_SENTENCES):
            answers += model.answer(queries[start : start + BATCH_SENTENCES])
            progress.advance("sentences inferred", len(answers) - start)
        remaining = iter(answers)
        return ((page, list(islice(remaining, len(page.sentences))), model.name) for page in batch)


def _weight(page: Selected) -> int:
    """A long page with few sentences to infer still takes memory while it waits."""
    return max(len(page.sentences), len(page.document.text or "") // 4096, 1)


def link(answered: tuple[Selected, list[Extraction], str], listed: bool, forgotten: Forgotten) -> Extracted:
    page, extractions, model = answered
    capture, text = page.document.capture, page.document.text or ""
    linked = link_page(
        PageText(capture.url, text, capture.language), page.sentences, extractions, listed=listed, model=model
    )
    statements = [
        s
        for s in linked.statements
        if not (covers_subject(forgotten, s.subject_id, s.subject) or covers_subject(forgotten, s.object_id, s.object))
    ]
    failed = [(s.start, str(e.failure)) for s, e in zip(page.sentences, extractions, strict=True) if e.failure]
    counts = Counts(("sentences", reason) for _, reason in failed)
    counts.update({("statements", str(reason)): count for reason, count in linked.dropped.items()})
    counts["statements", "forgotten"] = len(linked.statements) - len(statements)
    counts["mentions", "ambiguous"] = sum(mention.ambiguous for mention in page.mentions)
    counts["pages", "names_no_subject"] = int(bool(text) and listed and not page.mentions)
    counts["counts", "pages_inferred"] = int(bool(page.sentences))
    counts["counts", "sentences_inferred"] = len(page.sentences)
    return Extracted(page.document, statements, len(page.sentences), _by_subject(page.mentions), failed, counts)


def _by_subject(mentions: Sequence[Mention]) -> list[tuple[str, int, int]]:
    settled = Counter(mention.subject.id for mention in mentions if mention.subject)
    ambiguous = Counter(subject.id for mention in mentions if mention.ambiguous for subject in mention.candidates)
    return [(subject, settled[subject], ambiguous[subject]) for subject in sorted(settled | ambiguous)]
