"""The training objective."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from soie.encoder import to_tensors, within
from soie.records import Fact
from soie.tokens import Tokens
from soie.use.model import Use
from soie.use.tags import NO_STATUS, Table, Tag, to_tables

AUXILIARY_WEIGHT = 0.5


def use_loss(network: Use, sentences: Sequence[Tokens], facts: Sequence[Sequence[Fact]]) -> Tensor:
    """Eq. 23 (with its missing logarithm) and 24, and the statuses, summed over the batch.

    The sum runs over the cells that the decoder reads under the gold tags or the network's own, not over whole tables.
    """
    batch = to_tensors(sentences, network)
    size, device = batch.features.shape[1], batch.features.device
    tables = [to_tables(stated, tokens.words, size) for tokens, stated in zip(sentences, facts, strict=True)]
    tags, statuses = (torch.from_numpy(np.stack(part)).to(device) for part in zip(*tables, strict=True))
    cells = network(*batch, tags)

    places = cells.places.unbind(1)
    loss = binary_cross_entropy_with_logits(cells.tags, tags[places].float(), reduction="sum")
    loss = loss + cross_entropy(cells.statuses, statuses[places], ignore_index=NO_STATUS, reduction="sum")
    if not network.config.collaborative_learning:
        return loss
    elements = tags[:, : Table.ALIGNMENT]
    begins, ends = elements[..., [Tag.WHOLE, Tag.HEAD]].any((3, 4)), elements[..., [Tag.WHOLE, Tag.TAIL]].any((2, 4))
    auxiliary = binary_cross_entropy_with_logits(
        cells.boundaries, torch.stack([begins, ends], -1).float(), reduction="none"
    )
    return loss + AUXILIARY_WEIGHT * (auxiliary * within(batch.word_counts, size)[:, None, :, None]).sum()
