"""A pre-trained Transformer, read out word by word."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import PreTrainedModel

from soie.tokens import CHARACTERS, SHAPES, Batch, Integers

FEATURE_WIDTH = 32


def to_tensors(batch: Batch[Integers], network: nn.Module) -> Batch[Tensor]:
    device = next(network.parameters()).device
    return Batch(*(torch.from_numpy(array).to(device) for array in batch))


def within(counts: Tensor, size: int) -> Tensor:
    """(rows, size): true before each row's count."""
    return torch.arange(size, device=counts.device) < counts[:, None]


def take(states: Tensor, positions: Tensor) -> Tensor:
    """From (rows, n, width), the (rows, m) positions of each row."""
    offsets = torch.arange(states.shape[0], device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(positions + offsets, states.flatten(0, 1))


@contextmanager
def _half_precision(device: torch.device) -> Iterator[None]:
    """bfloat16 where the hardware has it. On a CPU, the fused attention is then slower than the plain one."""
    native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with (
        torch.autocast(device.type, torch.bfloat16, enabled=native or device.type == "cuda"),
        sdpa_kernel(SDPBackend.MATH) if native else nullcontext(),
    ):
        yield


class BiLSTM(nn.Module):
    """A bidirectional LSTM that never reads padding. Packed sequences would do the same, but train far slower."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.leftward = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, states: Tensor, counts: Tensor) -> Tensor:
        """(rows, words, inputs) -> (rows, words, outputs)"""
        mirror = (counts[:, None] - 1 - torch.arange(states.shape[1], device=states.device)).clamp(min=0)
        return torch.cat([self.rightward(states)[0], take(self.leftward(take(states, mirror))[0], mirror)], dim=-1)


class WordEncoder(nn.Module):
    """One state for each word: the mean of its first and last piece, refined by a BiLSTM over the words."""

    def __init__(self, transformer: PreTrainedModel, dropout: float) -> None:
        super().__init__()
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size
        self.shapes = nn.Embedding(SHAPES, FEATURE_WIDTH)
        self.characters = nn.Embedding(CHARACTERS, FEATURE_WIDTH)
        nn.init.normal_(self.characters.weight, std=0.1)
        self.context = BiLSTM(self.width + 2 * FEATURE_WIDTH, self.width)
        self.norm = nn.LayerNorm(self.width)
        self.dropout = nn.Dropout(dropout)

    def read_pieces(self, pieces: Tensor, piece_counts: Tensor, added: Tensor | float = 0.0) -> Tensor:
        """(sentences, pieces) -> (sentences, pieces, width). `added` joins the embeddings."""
        embeddings = self.transformer.get_input_embeddings()(pieces) + added
        mask = within(piece_counts, pieces.shape[1])
        with _half_precision(pieces.device) if self.training else nullcontext():
            return self.transformer(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state.float()

    def read_words(self, states: Tensor, features: Tensor, word_counts: Tensor) -> Tensor:
        """(sentences, pieces, width) -> (sentences, words, width)"""
        first, last, shape, character = features.unbind(-1)
        words = nn.functional.layer_norm(take(states, first) + take(states, last), (self.width,))
        inputs = self.dropout(torch.cat([words, self.shapes(shape), self.characters(character)], dim=-1))
        return self.dropout(self.norm(words + 2 * self.context(inputs, word_counts)))
