"""Which slot answers for which gold fact: the Hungarian algorithm on smooth IoU."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from soie.detie.masks import LABELS

ORDER_BONUS = 0.02
"""Settles near-ties, so that slots specialise from the first steps instead of trading facts at random."""


def smooth_iou(predicted: Tensor, gold: Tensor) -> Tensor:
    """I / (sum p + sum g - I) with I = sum p * g, over words and the labels off the background.

    (rows, words, LABELS) probabilities and (facts, words) labels -> (rows, facts). Padding must be zero in both.
    """
    p = predicted[..., 1:].flatten(1)
    g = torch.nn.functional.one_hot(gold, LABELS)[..., 1:].flatten(1).to(p.dtype)
    intersection = p @ g.T
    return intersection / (p.sum(1)[:, None] + g.sum(1) - intersection)


@torch.no_grad()
def match(predicted: Tensor, row_groups: Tensor, gold: Tensor, gold_groups: Tensor) -> tuple[Tensor, Tensor]:
    """The row and fact indexes that maximise the summed IoU within each group (a sentence and an anchor)."""
    iou = smooth_iou(predicted, gold).cpu().numpy()
    row_keys, gold_keys = row_groups.cpu().numpy(), gold_groups.cpu().numpy()
    pairs = []
    for group in np.unique(gold_keys):
        rows, facts = np.flatnonzero(row_keys == group), np.flatnonzero(gold_keys == group)
        gain = iou[np.ix_(rows, facts)] + ORDER_BONUS * np.eye(len(rows), len(facts))
        pairs += [(rows[row], facts[fact]) for row, fact in zip(*linear_sum_assignment(gain, True), strict=True)]
    rows_taken, facts_taken = torch.tensor(pairs, dtype=torch.long, device=gold.device).reshape(-1, 2).unbind(1)
    return rows_taken, facts_taken
