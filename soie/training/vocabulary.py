"""A smaller vocabulary: the embeddings are most of a multilingual encoder's size."""

import json
import math
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer

from soie.records import SoieError

SPECIAL_PIECES = 4
PRIOR_WEIGHT = 0.2
"""How much a piece's frequency in pre-training counts beside its frequency in our text."""
CHUNK = 2000


def prune(tokenizer: Tokenizer, texts: Sequence[str], size: int) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of `size` pieces, and the old row of each.

    Every single character stays, so text in any script that could be tokenised before still can.
    """
    layout = json.loads(tokenizer.to_str())
    if layout["model"]["type"] != "Unigram":
        raise SoieError("`vocabulary` needs an encoder with a SentencePiece unigram tokenizer; leave it out")
    pieces = layout["model"]["vocab"]
    counts: Counter[int] = Counter()
    for start in range(0, len(texts), CHUNK):
        for encoding in tokenizer.encode_batch_fast(list(texts[start : start + CHUNK])):
            counts.update(encoding.ids)
    total = counts.total()

    def worth(row: int) -> float:
        piece, log_prior = pieces[row]
        if row < SPECIAL_PIECES or len(piece) == 1:
            return math.inf
        return counts[row] / total + PRIOR_WEIGHT * math.exp(log_prior) if log_prior else 0

    rows = sorted(sorted(range(len(pieces)), key=worth, reverse=True)[:size])
    layout["model"]["vocab"] = [pieces[row] for row in rows]
    layout["added_tokens"] = []  # "<s>" in a page is text.
    return Tokenizer.from_str(json.dumps(layout)), rows
