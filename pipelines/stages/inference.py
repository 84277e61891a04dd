"""The model's place in Beam's RunInference, which loads it once in each worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from crawl.mentions import Mention
from crawl.sentences import Sentence
from pipelines import progress
from pipelines.models import Answer, Models
from pipelines.stages.records import Document
from pipelines.stages.run_inference import ModelHandler

BATCH_SENTENCES = 2048
"""Handed to the model at a time. It sorts them by length, and batches them under its budget of padded tokens."""
CHARACTERS_PER_SENTENCE = 4096
"""A long page with few sentences to infer still takes memory while it waits, so its length counts too."""


@dataclass(frozen=True, slots=True)
class Selected:
    """A document and those of its sentences that go to the model; afterwards, with an answer for each."""

    document: Document
    mentions: Sequence[Mention] = ()
    sentences: Sequence[Sentence] = ()
    answers: Sequence[Answer] = ()
    model: str = ""


class Handler(ModelHandler[Selected, Selected, Models]):
    """With an accelerator, one process on each worker holds the model, and the others send it their sentences."""

    def __init__(self, model: str, min_confidence: float | None, fingerprint: str, accelerator: str | None) -> None:
        super().__init__()
        self.model, self.min_confidence, self.fingerprint = model, min_confidence, fingerprint
        self.accelerator = accelerator

    def get_resource_hints(self) -> dict[str, str]:
        return {"accelerator": self.accelerator} if self.accelerator else {}

    def share_model_across_processes(self) -> bool:
        return bool(self.accelerator)

    def load_model(self) -> Models:
        return Models.load(self.model, self.min_confidence, self.fingerprint)

    def batch_elements_kwargs(self) -> dict[str, Any]:
        return {"min_batch_size": BATCH_SENTENCES, "max_batch_size": BATCH_SENTENCES, "element_size_fn": _weight}

    def get_num_bytes(self, batch: Sequence[Selected]) -> int:
        return sum(len(sentence.text) for page in batch for sentence in page.sentences)

    def run_inference(
        self, batch: Sequence[Selected], model: Models, inference_args: dict[str, Any] | None = None
    ) -> Iterator[Selected]:
        sentences = [sentence for page in batch for sentence in page.sentences]
        answers: list[Answer] = []
        for start in range(0, len(sentences), BATCH_SENTENCES):
            answers += model.answer(sentences[start : start + BATCH_SENTENCES])
            progress.advance("sentences inferred", len(answers) - start)
        left, name = iter(answers), model.name()
        return (replace(page, answers=list(islice(left, len(page.sentences))), model=name) for page in batch)


def _weight(page: Selected) -> int:
    return max(len(page.sentences), len(page.document.text or "") // CHARACTERS_PER_SENTENCE, 1)
