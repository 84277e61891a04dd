"""Facts as word masks, and back.

A mask gives each word one label, so a part may be discontinuous. The paper labels each word independently. Here a
label also depends on a small context (the label before it, and whether a subject and a predicate have been seen), so
that a mask has a real probability and two readings of a sentence are not mixed.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soie.records import Fact, Span, Spans
from soie.tokens import Array, Integers
from soie.words import words_within


class Label(IntEnum):
    BACKGROUND = 0
    SUBJECT = 1
    PREDICATE = 2
    OBJECT = 3


LABELS = len(Label)
CONTEXT = LABELS + 2
LIVE_LOGIT = -2.0
"""A slot at or below this objectness (a probability of 0.12) is no candidate."""


class Slots(NamedTuple, Generic[Array]):
    """What the network says of a batch. All scores are logits. A row is one slot that was given a mask."""

    objectness: Array
    """(sentences, anchors, slots)"""
    places: Array
    """(rows, 3): each row's index into `objectness`."""
    masks: Array
    """(rows, words, LABELS): the paper's scores."""
    steps: Array
    """(rows, words, CONTEXT, LABELS): what each feature of the context adds to them."""
    kinds: Array
    """(rows, kinds)"""
    statuses: Array
    """(rows, statuses)"""


def to_mask(fact: Fact, words: Sequence[Span]) -> Integers:
    mask = np.zeros(len(words), dtype=np.int64)
    for label, spans in (Label.SUBJECT, fact.subject), (Label.PREDICATE, fact.predicate), (Label.OBJECT, fact.object):
        for span in spans:
            mask[words_within(words, span)] = label
    return mask


def to_spans(mask: Sequence[int], words: Sequence[Span]) -> tuple[Spans, Spans, Spans]:
    """The subject, predicate and object. Labels past the last word are padding."""
    parts: list[list[Span]] = [[] for _ in Label]
    position = 0
    for label, run in groupby(mask[: len(words)]):
        start, position = position, position + len(list(run))
        parts[label].append((words[start][0], words[position - 1][1]))
    return tuple(parts[Label.SUBJECT]), tuple(parts[Label.PREDICATE]), tuple(parts[Label.OBJECT])


def contexts(masks: Integers) -> NDArray[np.float32]:
    """(..., n) labels -> (..., n + 1, CONTEXT): the context before each word, and after the last."""
    previous = np.eye(LABELS, dtype=np.float32)[np.insert(masks, 0, Label.BACKGROUND, axis=-1)]
    seen = np.maximum.accumulate(previous[..., [Label.SUBJECT, Label.PREDICATE]], axis=-2)
    return np.concatenate([previous, seen], axis=-1)
