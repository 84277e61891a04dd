"""Slots to facts. Needs no torch."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from soie.detie.masks import LABELS, LIVE_LOGIT, Label, Slots, contexts, to_spans
from soie.records import KINDS, STATUSES, Fact, Kind
from soie.tokens import Integers, Tokens

Floats = NDArray[np.float32]


def _state_machine() -> tuple[Floats, Integers, Floats, int]:
    """Every context that can arise, the label that leads into it, the cost of each move, and the first context."""
    walks = contexts(np.array(list(product(range(LABELS), repeat=4))))
    states, visits = np.unique(walks.reshape(-1, walks.shape[-1]), axis=0, return_inverse=True)
    visits = visits.reshape(walks.shape[:2])
    moves = np.full((len(states), len(states)), -np.inf, dtype=np.float32)
    moves[visits[:, :-1], visits[:, 1:]] = 0
    return states, states[:, :LABELS].argmax(1), moves, visits[0, 0]


_STATES, _STATE_LABELS, _MOVES, _START = _state_machine()


def log_softmax(logits: Floats, axis: int = -1) -> Floats:
    shifted = logits - logits.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def best_masks(masks: Floats, steps: Floats, counts: Integers) -> tuple[Integers, Floats]:
    """Viterbi: each row's likeliest (rows, words) labels, and their (rows,) log probability."""
    rows, words, _ = masks.shape
    # Rows go last, so that NumPy's inner loops are long: (words, states, LABELS, rows).
    added = _STATES @ steps.transpose(1, 2, 3, 0).reshape(words, -1, LABELS * rows)
    chances = log_softmax(added.reshape(words, -1, LABELS, rows) + masks.transpose(1, 2, 0)[:, None], axis=2)
    chances *= np.arange(words)[:, None, None, None] < counts
    best = np.full((words + 1, len(_STATES), rows), -np.inf, dtype=np.float32)
    best[0, _START] = 0
    for word in range(words):
        best[word + 1] = ((best[word, :, None] + chances[word])[:, _STATE_LABELS] + _MOVES[..., None]).max(0)

    labels = np.empty((rows, words), dtype=np.int64)
    state, every_row = best[-1].argmax(0), np.arange(rows)
    for word in reversed(range(words)):
        labels[:, word] = label = _STATE_LABELS[state]
        state = (best[word] + chances[word][:, label, every_row] + _MOVES[:, state]).argmax(0)
    return labels, best[-1].max(0)


def decode(slots: Slots[NDArray], sentences: Sequence[Tokens]) -> list[list[Fact]]:
    """Each sentence's distinct candidates. A score is the product of the chances of slot, mask and kind."""
    sentence = slots.places[:, 0]
    counts = np.array([len(tokens.words) for tokens in sentences])[sentence]
    labels, score = best_masks(slots.masks, slots.steps, counts)
    has_predicate = ((labels == Label.PREDICATE) & (np.arange(labels.shape[1]) < counts[:, None])).any(1)
    fits_mask = has_predicate[:, None] == np.array([kind is Kind.RELATION for kind in KINDS])
    kinds, statuses = np.where(fits_mask, log_softmax(slots.kinds), -np.inf), log_softmax(slots.statuses)
    objectness = slots.objectness[tuple(slots.places.T)]
    score += kinds.max(1) - np.logaddexp(0, -objectness)

    found: list[dict[object, Fact]] = [{} for _ in sentences]
    for row in np.argsort(-score, kind="stable"):
        subject, predicate, obj = to_spans(labels[row].tolist(), sentences[sentence[row]].words)
        if obj and objectness[row] > LIVE_LOGIT:
            kind, status = KINDS[kinds[row].argmax()], STATUSES[statuses[row].argmax()]
            fact = Fact(kind, status, subject, predicate, obj, float(np.exp(score[row])))
            found[sentence[row]].setdefault((subject, predicate, obj), fact)
    return [list(facts.values()) for facts in found]
