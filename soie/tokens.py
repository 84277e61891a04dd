"""Sentences as the arrays that an encoder reads.

A sentence is tokenised whole, as in pre-training, and each word then points at its first and last piece. Several words
may share a piece (most often Chinese characters), so a word also carries its own shape and character.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from soie.records import Query, Span, Spans
from soie.words import split_words, words_within

MAX_TOKENS = 256
"""A longer sentence is refused. This is about 180 English words."""
SHAPES = 48
CHARACTERS = 4096

Integers = NDArray[np.int64]
Array = TypeVar("Array")


class Segment(IntEnum):
    SENTENCE = 0
    QUERY = 1
    """The subject, put before the sentence."""
    MENTION = 2
    """The subject, where it stands in the sentence."""


@dataclass(frozen=True, slots=True)
class Tokens:
    words: list[Span]
    pieces: Integers
    """(pieces,) vocabulary rows."""
    features: Integers
    """(words, 4): first piece, last piece, shape, character."""
    segments: Integers
    """(pieces,)"""
    subjects: Spans = ()

    def __len__(self) -> int:
        return len(self.pieces)


class Batch(NamedTuple, Generic[Array]):
    """Sentences padded with zeros to one size."""

    pieces: Array
    segments: Array
    piece_counts: Array
    features: Array
    word_counts: Array
    floor: Array
    """A scalar. No fact is wanted whose raw score has lower log-odds than this, so a network may skip its work."""


def encodable(text: str) -> str:
    """One "?" for each lone surrogate."""
    return text.encode(errors="replace").decode()


def tokenise(tokenizer: Tokenizer, text: str) -> Tokens:
    words = split_words(text)
    encoding = tokenizer.encode(encodable(text))
    pieces = np.array(encoding.ids, dtype=np.int64)
    return Tokens(words, pieces, _features(text, words, encoding), np.zeros_like(pieces))


def with_subject(tokenizer: Tokenizer, query: Query, in_front: bool) -> Tokens:
    """USE's input, [CLS] subject [SEP] sentence [SEP], for a query whose places all hold the same name."""
    assert query.subjects
    sentence = tokenise(tokenizer, query.text)
    for place in query.subjects:
        for first, last, *_ in sentence.features[words_within(sentence.words, place)]:
            sentence.segments[first : last + 1] = Segment.MENTION
    name = tokenise(tokenizer, query.text[slice(*query.subjects[0])]).pieces[1:] if in_front else sentence.pieces[:0]
    return Tokens(
        sentence.words,
        np.insert(sentence.pieces, 1, name),
        sentence.features + np.array([len(name), len(name), 0, 0]),
        np.insert(sentence.segments, 1, np.full_like(name, Segment.QUERY)),
        query.subjects,
    )


def collate(sentences: Sequence[Tokens], floor: float = -np.inf) -> Batch[NDArray]:
    pieces, piece_counts = _pad([sentence.pieces for sentence in sentences])
    segments, _ = _pad([sentence.segments for sentence in sentences])
    features, word_counts = _pad([sentence.features for sentence in sentences])
    return Batch(pieces, segments, piece_counts, features, word_counts, np.array(floor, dtype=np.float32))


def _features(text: str, words: list[Span], encoding: Encoding) -> Integers:
    if not words:
        return np.zeros((0, 4), dtype=np.int64)
    starts, ends = np.array(words).T
    piece_starts, piece_ends = np.array(encoding.offsets[1:-1] or [(0, 0)]).T
    # Both searches take the later piece, which passes over the bare word-start mark that precedes an unusual word.
    first, last = (np.maximum(np.searchsorted(piece_starts, at, side="right") - 1, 0) for at in (starts, ends - 1))
    spaced = starts > np.concatenate([[-1], ends[:-1]])
    opens_piece = np.concatenate([[True], first[1:] != last[:-1]])
    closes_piece = piece_ends[last] <= ends
    cases = np.array([_case(text[start:end]) for start, end in words])
    characters = [1 + ord(text[start]) % (CHARACTERS - 1) if end - start == 1 else 0 for start, end in words]
    return np.stack([first + 1, last + 1, 8 * cases + 4 * spaced + 2 * opens_piece + closes_piece, characters], axis=1)


def _case(word: str) -> int:
    if word[0].islower():
        return 0
    if word[0].isupper():
        return 2 if word.isupper() else 1
    if word[0].isdigit():
        return 3
    return 4 if word[0].isalpha() else 5


def _pad(rows: Sequence[Integers]) -> tuple[Integers, Integers]:
    counts = np.array([len(row) for row in rows], dtype=np.int64)
    padded = np.zeros((len(rows), counts.max(), *rows[0].shape[1:]), dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded, counts
