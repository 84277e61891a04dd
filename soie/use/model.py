"""The USE network."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from soie.encoder import WordEncoder, within
from soie.tokens import Segment
from soie.use.collaboration import Collaboration
from soie.use.config import UseConfig
from soie.use.table import TableFilling
from soie.use.tags import LIVE_LOGIT, TAGS, Cells, Table, Tag


class ConditionalNorm(nn.Module):
    """Eq. 2 to 5. It starts as plain layer normalisation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.condition = nn.Linear(width, 2 * width)
        nn.init.zeros_(self.condition.weight)
        nn.init.zeros_(self.condition.bias)
        self.width = width

    def forward(self, states: Tensor, is_subject: Tensor) -> Tensor:
        subject = (states * is_subject[..., None]).sum(1) / is_subject.sum(1, keepdim=True).clamp(min=1)
        gain, shift = self.condition(subject / self.width**0.5)[:, None].chunk(2, dim=-1)
        return (1 + gain) * nn.functional.layer_norm(states, (self.width,)) + shift


class Use(nn.Module):
    def __init__(self, transformer: PreTrainedModel, config: UseConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = WordEncoder(transformer, config.dropout)
        self.segments = nn.Embedding(len(Segment), self.encoder.width)
        nn.init.zeros_(self.segments.weight)
        self.norm = ConditionalNorm(self.encoder.width) if config.conditional_norm else None
        self.collaboration = Collaboration(self.encoder.width, config)
        self.tables = nn.ModuleList(TableFilling(config) for _ in Table)

    def forward(
        self,
        pieces: Tensor,
        segments: Tensor,
        piece_counts: Tensor,
        features: Tensor,
        word_counts: Tensor,
        floor: Tensor,
        gold: Tensor | None = None,
    ) -> Cells[Tensor]:
        """Scores what the decoder reads: two diagonals, the rows that they open, and the boundaries' alignment cells.

        The first six are the fields of `tokens.Batch`. Training adds the (sentences, 3, n, n, TAGS) gold tags, whose
        rows and cells are scored as well.
        """
        states = self.encoder.read_pieces(pieces, piece_counts, self.segments(segments))
        if self.norm is not None:
            states = self.norm(states, segments == (Segment.QUERY if self.config.subject_query else Segment.MENTION))
        words = self.encoder.read_words(states, features, word_counts)
        real = within(word_counts, words.shape[1])
        private, boundaries = self.collaboration(words, real)
        positions, sentences = (torch.arange(size, device=words.device) for size in (words.shape[1], words.shape[0]))
        diagonal, above = positions[:, None] == positions, positions[:, None] < positions
        # The int8 runtime cannot reshape an empty choice, so in inference each includes the batch's first cell.
        first_cell = (sentences[:, None, None] + positions[:, None] + positions) == 0
        scored = []

        def fill(table: Table, wanted: Tensor) -> tuple[Tensor, Tensor]:
            """Score the cells, and give their places and which of their tags are live."""
            wanted = wanted & real[:, None] & real[..., None]
            places, scores = self.tables[table](private[table], real, wanted | first_cell if gold is None else wanted)
            sentence, i, j = places.unbind(-1)
            scored.append((torch.stack([sentence, torch.full_like(i, table), i, j], dim=-1), scores))
            live = scores[:, :TAGS] > LIVE_LOGIT
            return places, live if gold is None else live | gold[sentence, table, i, j]

        def marked(places: Tensor, axis: int, flags: Tensor) -> Tensor:
            """(sentences, n): the rows (axis 1) or columns (axis 2) that hold a flagged cell."""
            in_sentence = (sentences[:, None] == places[:, 0]) & flags
            return in_sentence.float() @ (places[:, axis, None] == positions).float() > 0

        begins, ends = [], []
        for table in Table.PREDICATE, Table.OBJECT:
            places, live = fill(table, diagonal)
            more_places, more_live = fill(table, marked(places, 1, live[:, Tag.ROW])[..., None] & above)
            places, live = torch.cat([places, more_places]), torch.cat([live, more_live])
            begins.append(marked(places, 1, live[:, Tag.WHOLE] | live[:, Tag.HEAD]))
            ends.append(marked(places, 2, live[:, Tag.WHOLE] | live[:, Tag.TAIL]))
        fill(Table.ALIGNMENT, (begins[0][..., None] & begins[1][:, None]) | (ends[0][..., None] & ends[1][:, None]))

        places, scores = (torch.cat(parts) for parts in zip(*scored, strict=True))
        return Cells(places, scores[:, :TAGS], scores[:, TAGS:], boundaries)
