"""A second way to decode DetIE's one pass, for benchmarks that pay for shared words and not for exact matches.

The model's own decoding gives each slot's likeliest mask, scored by the chance that all of it is right. Here the slots
are read as a belief about the gold tuples: each exists with its objectness, and holds each word with that word's
probability. Masks are then taken one by one for the overlap that they are expected to add (minimum Bayes risk).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from soie.detie.decoding import Floats, log_softmax
from soie.detie.masks import LABELS, LIVE_LOGIT, Label, Slots, to_spans
from soie.extractor import Extractor
from soie.records import KINDS, Fact, Kind, Query, Span, Status
from soie.tokens import Integers

BACKGROUND_WEIGHTS = (1.0, 0.5, 0.25)
"""Each slot offers one mask for each of these, from its surest words to a generous reading."""
MIN_OVERLAP = 0.3
"""A mask whose precision and recall for a slot sum to less than this leaves that slot to later masks."""


def consensus_facts(extractor: Extractor, texts: Sequence[str]) -> list[list[Fact]]:
    """A fact's confidence is the mean of the precision and the recall that it is expected to add."""
    facts: dict[str, list[Fact]] = {}
    for batch in extractor.batches(map(Query, texts))[0]:
        slots = Slots(*extractor.runtime(list(batch.values()), -np.inf))
        objectness, chances = slots.objectness[tuple(slots.places.T)], _chances(slots)
        for place, (query, tokens) in enumerate(batch.items()):
            rows = (slots.places[:, 0] == place) & (objectness > LIVE_LOGIT)
            chosen = choose_masks(1 / (1 + np.exp(-objectness[rows])), chances[rows, : 1 + len(tokens.words)])
            facts[query.text] = [fact for mask, gain in chosen if (fact := _fact(mask, gain, tokens.words))]
    return [facts.get(text, []) for text in texts]


def choose_masks(exists: Floats, chances: Floats) -> Iterator[tuple[Integers, float]]:
    """From (slots,) and (slots, words, LABELS) probabilities, at most as many masks, each with its falling gain."""
    offered = [(chances * [weight, 1, 1, 1]).argmax(-1) for weight in BACKGROUND_WEIGHTS]
    masks = np.unique(np.concatenate(offered), axis=0)
    precision, recall = _expected_overlap(masks, chances)
    preference = np.argsort(-(precision + recall), axis=1)
    unclaimed, covered, taken, gain = exists, np.zeros_like(exists), np.zeros(len(masks), dtype=bool), 1.0
    for _ in range(min(len(exists), len(masks))):
        # A mask is paired with the first slot of its preference that exists and is unclaimed.
        free = unclaimed[preference]
        pairing = np.empty_like(precision)
        np.put_along_axis(pairing, preference, free * np.cumprod(np.insert(1 - free[:, :-1], 0, 1, axis=1), 1), axis=1)
        gains = ((pairing * precision).sum(1) + np.maximum(recall - covered, 0) @ exists) / 2
        best = np.where(taken, -1, gains).argmax()
        taken[best], gain = True, min(gain, float(gains[best]))
        unclaimed = unclaimed - pairing[best] * (precision[best] + recall[best] > MIN_OVERLAP)
        covered = np.maximum(covered, recall[best])
        yield masks[best], gain


def _chances(slots: Slots[Floats]) -> Floats:
    """(rows, 1 + words, LABELS). The first word is the unsaid "be" of the kinds that have no predicate."""
    unsaid = np.zeros_like(slots.masks[:, :1])
    unsaid[:, 0, Label.BACKGROUND] = relation = np.exp(log_softmax(slots.kinds))[:, KINDS.index(Kind.RELATION)]
    unsaid[:, 0, Label.PREDICATE] = 1 - relation
    return np.concatenate([unsaid, np.exp(log_softmax(slots.masks))], axis=1)


def _expected_overlap(masks: Integers, chances: Floats) -> tuple[Floats, Floats]:
    """(masks, slots) precision and recall. Both are nothing unless the predicates share a word."""
    held = np.eye(LABELS, dtype=np.float32)[masks]
    agree = np.minimum(1, held[..., Label.PREDICATE] @ chances[..., Label.PREDICATE].T)
    shared = agree * np.tensordot(held[..., 1:], chances[..., 1:], axes=([1, 2], [1, 2]))
    return shared / np.maximum(held[..., 1:].sum((1, 2)), 1)[:, None], shared / np.maximum(
        chances[..., 1:].sum((1, 2)), 1
    )


def _fact(mask: Integers, gain: float, words: Sequence[Span]) -> Fact | None:
    subject, predicate, obj = to_spans(mask[1:].tolist(), words)
    kind = Kind.RELATION if predicate else Kind.DESCRIPTION
    return (
        Fact(kind, Status.ASSERTED, subject, predicate, obj, round(gain, 4)) if obj and (predicate or mask[0]) else None
    )
