"""What the two architectures do differently on either side of their network. Needs no torch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from soie.detie import decoding as detie
from soie.detie.config import DetieConfig
from soie.detie.masks import Slots
from soie.records import STATUSES, Fact, Query, SoieError, Span, Status
from soie.tokens import Tokens, tokenise, with_subject
from soie.use import decoding as use
from soie.use.config import UseConfig
from soie.use.tags import Cells

DETIE_CAUTION, USE_CAUTION = np.outer([2.0, 3.5], [status is Status.ASSERTED for status in STATUSES])
"""Asserting a denied or planned fact is the worse mistake, so "asserted" must be likelier by these log-odds."""


def passes(config: DetieConfig | UseConfig, query: Query) -> list[Query]:
    """The runs of the network that answer a query: DetIE reads the sentence once, and USE once for each name."""
    if isinstance(config, DetieConfig):
        return [] if query.subjects == () else [Query(query.text)]
    if query.subjects is None:
        raise SoieError("the USE model needs a subject; DetIE gives every fact of a sentence")
    places: dict[str, list[Span]] = {}
    for place in query.subjects:
        places.setdefault(query.text[slice(*place)], []).append(place)
    return [Query(query.text, tuple(same_name)) for same_name in places.values()]


def encode(config: DetieConfig | UseConfig, tokenizer: Tokenizer, query: Query) -> Tokens:
    if isinstance(config, DetieConfig):
        return tokenise(tokenizer, query.text)
    return with_subject(tokenizer, query, config.subject_query)


def decode(
    config: DetieConfig | UseConfig, outputs: Sequence[NDArray], sentences: Sequence[Tokens]
) -> list[list[Fact]]:
    """The candidates of each sentence, with raw scores."""
    if isinstance(config, DetieConfig):
        slots = Slots(*outputs)
        return detie.decode(slots._replace(statuses=slots.statuses - DETIE_CAUTION), sentences)
    return use.decode(Cells(*outputs), sentences, USE_CAUTION)
