"""Collaborative learning (4.7): private features for the three tables, and the messages between them."""

import torch
from torch import Tensor, nn

from soie.use.config import UseConfig


def attend(queries: Tensor, sources: Tensor, real: Tensor) -> Tensor:
    """Eq. 12 and 18, scaled by the root of the width: (sentences, n, n) weights."""
    scores = queries @ sources.transpose(1, 2) * sources.shape[-1] ** -0.5
    return scores.masked_fill(~real[:, None], -torch.inf).softmax(-1)


def nearness(real: Tensor) -> Tensor:
    """|i - j|^-1 of Eq. 19 and 20, and 0 where i = j."""
    positions = torch.arange(real.shape[1], device=real.device)
    distance = (positions[:, None] - positions).abs()
    return (distance > 0) * real[:, None] / distance.clamp(min=1)


class Collaboration(nn.Module):
    def __init__(self, inputs: int, config: UseConfig) -> None:
        super().__init__()
        width, on = config.table_width, config.collaborative_learning
        self.exchange = on and config.predicate_object_exchange
        self.informs_alignment = (on and config.predicate_to_alignment, on and config.object_to_alignment)
        self.private = nn.Conv1d(inputs, 3 * width, kernel_size=3, padding=1)
        messages = self.exchange, self.exchange, sum(self.informs_alignment)
        self.fuse = nn.ModuleList(nn.Linear((1 + count) * width, width) for count in messages)
        self.boundary = nn.ModuleList(nn.Linear(width, 2) for _ in range(2))

    def forward(self, words: Tensor, real: Tensor) -> tuple[list[Tensor], Tensor]:
        """The (sentences, n, width) features of each table, and the (sentences, 2, n, 2) auxiliary scores."""
        filtered = self.private((words * real[..., None]).transpose(1, 2)).transpose(1, 2)
        *elements, alignment = nn.functional.gelu(filtered).chunk(3, dim=-1)  # Eq. 11
        features, boundaries, to_alignment = [], [], []
        for side, (own, other) in enumerate(zip(elements, reversed(elements), strict=True)):
            received = [attend(own, other, real) @ other] if self.exchange else []  # Eq. 13
            features.append(self.fuse[side](torch.cat([*received, own], dim=-1)))  # Eq. 14
            boundaries.append(self.boundary[side](features[side]))  # Eq. 15, where a word may both begin and end
            if self.informs_alignment[side]:
                # Eq. 19 and 20 take the boundary probability of word i; the prose means word j.
                is_boundary = boundaries[side].amax(-1).sigmoid()[:, None]
                weights = attend(alignment, own, real) + is_boundary * nearness(real).to(own.dtype)
                to_alignment.append(weights @ own)  # Eq. 21
        features.append(self.fuse[2](torch.cat([*to_alignment, alignment], dim=-1)))  # Eq. 22
        return features, torch.stack(boundaries, dim=1)
