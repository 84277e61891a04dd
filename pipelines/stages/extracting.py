"""From documents to statements: sentences, mentions, the model, linking."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import apache_beam as beam

from crawl.mentions import Mention
from crawl.sentences import split_sentences
from pipelines import models
from pipelines.facts.records import Statement
from pipelines.forgetting import covers_subject
from pipelines.linking.selection import select_sentences
from pipelines.linking.statements import PageText, link_page
from pipelines.stages.inference import Handler, Selected
from pipelines.stages.records import Counts, Document
from pipelines.stages.run_inference import RunInference
from pipelines.store import Forgotten
from pipelines.subject_list import SubjectList
from soie.checkpoint import default_model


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
        model: str | None = None,
        min_confidence: float | None = None,
        forgotten: Forgotten | None = None,
        fingerprint: str | None = None,
        accelerator: str | None = None,
    ) -> None:
        super().__init__()
        self.subjects = SubjectList.at(subjects) if isinstance(subjects, str) else subjects
        model = model or default_model(subjects is not None)
        fingerprint = fingerprint or models.fingerprint(models.verify(model, listed=subjects is not None))
        self.handler = Handler(model, min_confidence, fingerprint, accelerator)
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


def link(page: Selected, listed: bool, forgotten: Forgotten) -> Extracted:
    capture, text = page.document.capture, page.document.text or ""
    extractions = [answer.extraction for answer in page.answers]
    source = PageText(capture.url, text, capture.language)
    linked = link_page(source, page.sentences, extractions, listed=listed, model=page.model)
    supplied = {sentence.start: answer.supplied for sentence, answer in zip(page.sentences, page.answers, strict=True)}
    statements = [
        replace(s, model=models.OPEN_MODEL) if s.subject_spans in supplied[s.sentence_start] else s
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
