"""The DetIE network: an encoder and a head."""

from torch import Tensor, nn
from transformers import PreTrainedModel

from soie.detie.config import DetieConfig
from soie.detie.heads import AnchoredHead, FixedHead
from soie.detie.masks import Slots
from soie.encoder import WordEncoder


class Detie(nn.Module):
    def __init__(self, transformer: PreTrainedModel, config: DetieConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = WordEncoder(transformer, config.dropout)
        self.head = (AnchoredHead if config.head == "anchored" else FixedHead)(self.encoder.width, config)

    def forward(
        self,
        pieces: Tensor,
        segments: Tensor,
        piece_counts: Tensor,
        features: Tensor,
        word_counts: Tensor,
        floor: Tensor,
        fact_counts: Tensor | None = None,
    ) -> Slots[Tensor]:
        """The first six are the fields of `tokens.Batch`. Training adds the number of facts at each anchor."""
        words = self.encoder.read_words(self.encoder.read_pieces(pieces, piece_counts), features, word_counts)
        return self.head(words, word_counts, floor, fact_counts)
