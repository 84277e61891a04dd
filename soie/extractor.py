"""The one interface to a model: sentences in, facts out, in batches."""

import logging
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

from numpy.typing import NDArray
from tokenizers import Tokenizer

from soie.batching import batches_by_length
from soie.detie.config import DetieConfig
from soie.reading import decode, encode, passes
from soie.records import Extraction, Fact, Failure, Query
from soie.subjects import about, occurrences
from soie.tokens import MAX_TOKENS, Tokens
from soie.use.config import UseConfig

MAX_CHARACTERS = 20 * MAX_TOKENS
"""A longer sentence is refused without being tokenised."""
ROUNDING = 1e-4
"""A confidence has four decimals."""

log = logging.getLogger(__name__)


class Runtime(Protocol):
    """A network ready to run on some device."""

    batch_tokens: int
    max_padding: float
    threads: int
    """How many batches may run at once."""

    def __call__(self, sentences: Sequence[Tokens], floor: float) -> Sequence[NDArray]:
        """The network's outputs for one batch. `floor` is that of `tokens.Batch`."""


@dataclass(frozen=True)
class Extractor:
    network: DetieConfig | UseConfig
    tokenizer: Tokenizer
    runtime: Runtime
    name: str = ""
    fingerprint: str = ""
    threshold: float = 0.0
    calibration: tuple[float, float] = (1.0, 0.0)

    @property
    def needs_subject(self) -> bool:
        return isinstance(self.network, UseConfig)

    @property
    def floor(self) -> float:
        """Log-odds under which no raw score is calibrated to the threshold."""
        slope, intercept = self.calibration
        return (log_odds(self.threshold - ROUNDING) - intercept) / slope if self.threshold > ROUNDING else -math.inf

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
        needed = [passes(self.network, query) for query in queries]
        read = self._read(list(chain.from_iterable(needed)))
        answers = []
        for query, parts in zip(queries, needed, strict=True):
            failure = next((read[part].failure for part in parts if read[part].failure), None)
            facts = () if failure else tuple(fact for part in parts for fact in read[part].facts)
            answers.append(about(Extraction(query.text, facts, failure), query.subjects))
        return answers

    def batches(self, queries: Iterable[Query]) -> tuple[list[dict[Query, Tokens]], list[Query]]:
        """The distinct queries that have words, as the network takes them; and apart, those too long for it."""
        pending, too_long = [], []
        for query in dict.fromkeys(queries):
            tokens = encode(self.network, self.tokenizer, query) if len(query.text) <= MAX_CHARACTERS else None
            if tokens is None or len(tokens) > MAX_TOKENS:
                too_long.append(query)
            elif tokens.words:
                pending.append((query, tokens))
        pending.sort(key=lambda pair: len(pair[1].words))  # The heads pad a batch to its most words.
        lengths = [len(tokens) for _, tokens in pending]
        batches = batches_by_length(lengths, self.runtime.batch_tokens, self.runtime.max_padding)
        return [dict(pending[index] for index in batch) for batch in batches], too_long

    def _read(self, queries: list[Query]) -> dict[Query, Extraction]:
        batches, too_long = self.batches(queries)
        done = {query: Extraction(query.text) for query in queries}
        done |= {query: Extraction(query.text, failure=Failure.TOO_LONG) for query in too_long}
        with ThreadPoolExecutor(self.runtime.threads) as pool:
            for extractions in pool.map(self._run, (list(batch.items()) for batch in batches)):
                done.update(extractions)
        return done

    def _run(self, batch: list[tuple[Query, Tokens]]) -> dict[Query, Extraction]:
        """A batch that fails, for lack of memory or through one of its sentences, is run again in halves."""
        queries, sentences = zip(*batch, strict=True)
        try:
            outputs = self.runtime(sentences, self.floor)
            results = zip(queries, decode(self.network, outputs, sentences), strict=True)
            return {query: Extraction(query.text, self._confident(facts)) for query, facts in results}
        except Exception as error:
            if len(batch) == 1:
                log.warning("the model failed on a sentence: %s", error)
                return {queries[0]: Extraction(queries[0].text, failure=Failure.MODEL_ERROR)}
        return self._run(batch[: len(batch) // 2]) | self._run(batch[len(batch) // 2 :])

    def _confident(self, candidates: list[Fact]) -> tuple[Fact, ...]:
        facts = (replace(fact, confidence=calibrate(fact.confidence, *self.calibration)) for fact in candidates)
        kept = (fact for fact in facts if fact.confidence >= self.threshold)
        return tuple(sorted(kept, key=lambda fact: (fact.subject, fact.object, fact.predicate)))


def log_odds(score: float) -> float:
    score = min(max(score, 1e-6), 1 - 1e-6)
    return math.log(score / (1 - score))


def calibrate(score: float, slope: float, intercept: float) -> float:
    return round(0.5 + math.tanh((slope * log_odds(score) + intercept) / 2) / 2, 4)
