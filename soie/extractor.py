"""The one interface to a model: sentences in, facts out, in batches."""

import logging
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Protocol

from tokenizers import Tokenizer

from soie.batching import batches_by_length
from soie.records import Extraction, Fact, Failure, Query
from soie.subjects import about, occurrences
from soie.tokens import MAX_TOKENS, Tokens, tokenise

MAX_CHARACTERS = 20 * MAX_TOKENS
"""A longer sentence is refused without being tokenised."""

log = logging.getLogger(__name__)


class Runtime(Protocol):
    """A network ready to run on some device."""

    batch_tokens: int
    max_padding: float
    threads: int
    """How many batches may run at once."""

    def __call__(self, sentences: Sequence[Tokens]) -> list[list[Fact]]:
        """The candidates of each sentence, with raw scores."""


@dataclass(frozen=True)
class Extractor:
    name: str
    fingerprint: str
    threshold: float
    calibration: tuple[float, float]
    tokenizer: Tokenizer
    runtime: Runtime

    def extract(self, texts: Iterable[str], subjects: Iterable[str] | None = None) -> list[Extraction]:
        """The facts of each text, read as one sentence. With `subjects`, only those about one of the names."""
        if isinstance(texts, str) or isinstance(subjects, str):
            raise TypeError("texts and subjects are lists of strings, not single strings")
        if subjects is None:
            return self.answer([Query(text) for text in texts])
        names = list(subjects)
        return self.answer([Query(text, occurrences(text, names)) for text in texts])

    def answer(self, queries: Sequence[Query]) -> list[Extraction]:
        """One extraction for each query, in order. A sentence that fails gets its reason; the others succeed."""
        read = self._read({query.text: None for query in queries if query.subjects != ()})
        return [about(read.get(query.text, Extraction(query.text)), query.subjects) for query in queries]

    def _read(self, texts: Iterable[str]) -> dict[str, Extraction]:
        done, pending = {}, []
        for text in texts:
            tokens = tokenise(self.tokenizer, text) if len(text) <= MAX_CHARACTERS else None
            if tokens is None or len(tokens) > MAX_TOKENS:
                done[text] = Extraction(text, failure=Failure.TOO_LONG)
            elif tokens.words:
                pending.append((text, tokens))
        lengths = [len(tokens) for _, tokens in pending]
        batches = batches_by_length(lengths, self.runtime.batch_tokens, self.runtime.max_padding)
        with ThreadPoolExecutor(self.runtime.threads) as pool:
            for extractions in pool.map(self._run, ([pending[index] for index in batch] for batch in batches)):
                done.update((extraction.text, extraction) for extraction in extractions)
        return done

    def _run(self, batch: list[tuple[str, Tokens]]) -> list[Extraction]:
        """A batch that fails, for lack of memory or through one of its sentences, is run again in halves."""
        try:
            results = zip(batch, self.runtime([tokens for _, tokens in batch]), strict=True)
            return [Extraction(text, self._confident(facts)) for (text, _), facts in results]
        except Exception as error:
            if len(batch) == 1:
                log.warning("the model failed on a sentence: %s", error)
                return [Extraction(batch[0][0], failure=Failure.MODEL_ERROR)]
        return self._run(batch[: len(batch) // 2]) + self._run(batch[len(batch) // 2 :])

    def _confident(self, candidates: list[Fact]) -> tuple[Fact, ...]:
        facts = (replace(fact, confidence=calibrate(fact.confidence, *self.calibration)) for fact in candidates)
        kept = (fact for fact in facts if fact.confidence >= self.threshold)
        return tuple(sorted(kept, key=lambda fact: (fact.subject, fact.object, fact.predicate)))


def log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))


def calibrate(score: float, slope: float, intercept: float) -> float:
    return round(0.5 + math.tanh((slope * log_odds(score) + intercept) / 2) / 2, 4)
