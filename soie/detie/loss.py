"""The order-agnostic loss."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from soie.detie.config import DetieConfig
from soie.detie.masks import Label, contexts, to_mask
from soie.detie.matcher import match
from soie.detie.model import Detie
from soie.encoder import to_tensors, within
from soie.records import KINDS, STATUSES, Fact
from soie.tokens import Batch, Integers, Tokens

WORD_WEIGHT = 0.25
OBJECTNESS_WEIGHT = 1.5


def detie_loss(network: Detie, arrays: Batch[Integers], gold: Integers, confidences: NDArray[np.float32]) -> Tensor:
    """Summed over the batch. Matched slots learn their fact, and the others the background.

    The term for single words is the paper's cross-entropy. The others are added: the likelihood of the whole mask,
    the objectness, the kind and the status. A fact's confidence is its slot's objectness, and weighs the other terms.
    """
    batch = to_tensors(arrays, network)
    width, device = batch.features.shape[1], batch.features.device
    targets = torch.from_numpy(gold).to(device)
    gold_groups, gold_kinds, gold_statuses, gold_masks = targets[:, 0], targets[:, 1], targets[:, 2], targets[:, 3:]
    fact_counts = torch.bincount(gold_groups, minlength=len(batch.pieces) * width).reshape(-1, width)
    slots = network(*batch, fact_counts)

    sentence, anchor, _ = slots.places.unbind(1)
    real = within(batch.word_counts, width)
    rows, matched = match(
        slots.masks.softmax(-1) * real[sentence, :, None], sentence * width + anchor, gold_masks, gold_groups
    )
    labels = torch.zeros(slots.masks.shape[:2], dtype=torch.long, device=device)
    labels[rows] = gold_masks[matched]
    sure = torch.from_numpy(confidences).to(device)[matched]
    weights = real[sentence] * torch.where(labels == Label.BACKGROUND, 1.0, network.config.foreground_weight)
    weights[rows] *= sure[:, None]
    context = torch.from_numpy(contexts(labels.cpu().numpy())[:, :-1]).to(device)
    in_context = slots.masks + (context[..., None] * slots.steps).sum(2)
    mask_loss = cross_entropy(in_context.transpose(1, 2), labels, reduction="none")
    word_loss = cross_entropy(slots.masks.transpose(1, 2), labels, reduction="none")

    taken = torch.zeros_like(slots.objectness)
    taken[slots.places[rows].unbind(1)] = sure
    objectness_loss = binary_cross_entropy_with_logits(slots.objectness, taken, reduction="none")
    return (
        (weights * (mask_loss + WORD_WEIGHT * word_loss)).sum()
        + OBJECTNESS_WEIGHT * (objectness_loss * real[:, : taken.shape[1], None]).sum()
        + sure @ cross_entropy(slots.kinds[rows], gold_kinds[matched], reduction="none")
        + sure @ cross_entropy(slots.statuses[rows], gold_statuses[matched], reduction="none")
    )


def detie_targets(
    config: DetieConfig, sentences: Sequence[Tokens], facts: Sequence[Sequence[Fact]]
) -> tuple[Integers, NDArray[np.float32]]:
    """(facts, 3 + words): group, kind, status and mask; and the confidences. Facts are put in reading order."""
    width = max(len(tokens.words) for tokens in sentences)
    rows = np.zeros((sum(map(len, facts)), 3 + width), dtype=np.int64)
    confidences: list[float] = []
    for index, (tokens, stated) in enumerate(zip(sentences, facts, strict=True)):
        for fact in sorted(stated, key=lambda f: (f.subject, f.predicate, f.object, f.kind, f.status)):
            row, mask = rows[len(confidences)], to_mask(fact, tokens.words)
            anchor = int(np.argmax(mask == Label.OBJECT)) if config.head == "anchored" else 0
            row[:3] = index * width + anchor, KINDS.index(fact.kind), STATUSES.index(fact.status)
            row[3 : 3 + len(mask)] = mask
            confidences.append(fact.confidence)
    return rows, np.array(confidences, dtype=np.float32)
