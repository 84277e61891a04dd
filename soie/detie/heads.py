"""The two ways to turn word states into slots."""

import torch
from torch import Tensor, nn

from soie.detie.config import DetieConfig
from soie.detie.masks import CONTEXT, LABELS, LIVE_LOGIT, Label, Slots
from soie.encoder import BiLSTM, within
from soie.records import KINDS, STATUSES

MAX_DISTANCE = 24


def pool(weights: Tensor, states: Tensor) -> Tensor:
    """(rows, words, n) weights, (rows, words, width) states -> (rows, n * width) weighted means."""
    return (weights.transpose(1, 2) @ states / (weights.sum(1)[..., None] + 0.1)).flatten(1)


class FixedHead(nn.Module):
    """The paper's head: one linear layer gives every word a label in each of N slots.

    Beyond the paper, a slot's objectness, kind and status are read from the words that its mask covers.
    """

    def __init__(self, width: int, config: DetieConfig) -> None:
        super().__init__()
        self.slots = config.slots
        self.labels = nn.Linear(width, config.slots * LABELS)
        self.classes = nn.Linear((LABELS - 1) * width, 1 + len(KINDS) + len(STATUSES))

    def forward(self, words: Tensor, word_counts: Tensor, floor: Tensor, fact_counts: Tensor | None) -> Slots[Tensor]:
        every_slot = torch.ones(words.shape[0], 1, self.slots, device=words.device)
        places = every_slot.nonzero()
        sentence = places[:, 0]
        masks = self.labels(words).reshape(words.shape[0], -1, self.slots, LABELS).transpose(1, 2).flatten(0, 1)
        covered = masks.detach().softmax(-1)[..., 1:] * within(word_counts[sentence], words.shape[1])[..., None]
        objectness, kinds, statuses = self.classes(pool(covered, words[sentence])).split(
            [1, len(KINDS), len(STATUSES)], dim=-1
        )
        steps = torch.zeros_like(masks)[:, :, None].expand(-1, -1, CONTEXT, -1)
        return Slots(objectness.reshape(-1, 1, self.slots), places, masks, steps, kinds, statuses)


class AnchoredHead(nn.Module):
    """Each word owns a few slots, for the facts whose object starts on it, as a cell owns anchor boxes in SSD.

    A word with n facts uses its first n slots, and only those get a mask: a row that pairs the anchor with each word.
    """

    def __init__(self, width: int, config: DetieConfig) -> None:
        super().__init__()
        pair, row = config.pair_width, config.row_width
        self.objectness = nn.Sequential(nn.Linear(width, pair), nn.GELU(), nn.Linear(pair, config.slots))
        nn.init.constant_(self.objectness.get_parameter("2.bias"), -3.0)
        self.anchor = nn.Linear(width, 2 * pair)
        self.word = nn.Linear(width, 2 * pair)
        self.slot = nn.Embedding(config.slots, 2 * pair)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, pair)
        self.side = nn.Embedding(3, pair)
        for table in self.slot, self.distance:
            nn.init.normal_(table.weight, std=0.3)
        self.norm = nn.LayerNorm(pair)
        self.row = BiLSTM(pair, row)
        self.labels = nn.Linear(pair + row, (1 + CONTEXT) * LABELS)
        self.classes = nn.Sequential(
            nn.Linear(2 * pair + 2 * (pair + row), pair), nn.GELU(), nn.Linear(pair, len(KINDS) + len(STATUSES))
        )

    def forward(self, words: Tensor, word_counts: Tensor, floor: Tensor, fact_counts: Tensor | None) -> Slots[Tensor]:
        """`fact_counts`, (sentences, words), chooses the slots in training; otherwise their objectness does.

        A fact's score is at most its slot's objectness, so a slot under the `floor` needs no mask.
        """
        objectness = self.objectness(words)
        real = within(word_counts, words.shape[1])
        if fact_counts is None:
            live = (objectness > floor.clamp(min=LIVE_LOGIT)) & real[..., None]
            # The int8 runtime needs a row, so a batch with no live slot takes its best one, too weak to keep.
            live = live | ((objectness == objectness.max()) & ~live.any())
        else:
            live = torch.arange(objectness.shape[2], device=words.device) < fact_counts[..., None]
        places = live.nonzero()
        sentence, anchor, slot = places.unbind(-1)

        query = self.anchor(words[sentence, anchor]) + self.slot(slot)
        query_added, query_multiplied = query[:, None].chunk(2, dim=-1)
        word_added, word_multiplied = self.word(words)[sentence].chunk(2, dim=-1)
        offset = torch.arange(words.shape[1], device=words.device) - anchor[:, None]
        position = self.distance(offset.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)
        position = position + self.side(offset.clamp(-1, 1) + 1)
        pairs = self.norm(torch.relu(query_added + word_added + query_multiplied * word_multiplied + position))
        states = torch.cat([pairs, self.row(pairs, word_counts[sentence])], dim=-1)

        scores = self.labels(states).reshape(states.shape[0], words.shape[1], 1 + CONTEXT, LABELS)
        masks, steps = scores[:, :, 0], scores[:, :, 1:]
        covered = masks.detach().softmax(-1)[..., Label.PREDICATE :] * real[sentence][..., None]
        classes = self.classes(torch.cat([query, pool(covered, states)], dim=-1))
        return Slots(objectness, places, masks, steps, classes[:, : len(KINDS)], classes[:, len(KINDS) :])
