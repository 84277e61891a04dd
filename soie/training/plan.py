"""The steps of a run. They follow from the recipe and its data alone, so a run can resume at any of them."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from soie.batching import batches_by_length
from soie.corpora.formats import read_corpus
from soie.corpora.queries import Pair, training_pairs
from soie.corpora.variations import Variations
from soie.detie.config import DetieConfig
from soie.records import Example, Query, SoieError
from soie.tokens import MAX_TOKENS
from soie.training.recipe import Recipe, matching
from soie.training.vocabulary import encodings
from soie.use.config import UseConfig
from soie.words import split_words

LENGTH_JITTER = 0.08
"""Batches are cut from lengths blurred by this share, so that their members change from epoch to epoch."""


@dataclass(frozen=True, slots=True)
class Step:
    pairs: list[Pair]
    rate: float
    ends_epoch: bool
    soft: bool
    variations: Variations | None


def plan(recipe: Recipe, data: Path, network: DetieConfig | UseConfig, tokenizer: Tokenizer) -> list[Step]:
    steps: list[Step] = []
    chance = random.Random(recipe.seed)
    read = cache(lambda file: read_corpus(file, data, recipe.appended))
    for stage in recipe.stages:
        examples = [example for name in stage.train for file in matching(name) for example in read(file)]
        if stage.sentences:
            examples = chance.sample(examples, min(stage.sentences, len(examples)))
        variations = Variations(example.text for example in examples) if stage.variations else None
        pairs, sizes = _usable(examples, network, tokenizer, chance)
        if not pairs:
            raise SoieError(
                f"no sentence of {stage.train[0]} can be trained on: are they empty, or over {MAX_TOKENS} tokens?"
            )
        for epoch in range(stage.epochs):
            lengths = [size * (1 + chance.uniform(0, LENGTH_JITTER)) for size in sizes]
            batches = batches_by_length(lengths, stage.batch_tokens or recipe.batch_tokens)
            chance.shuffle(batches)
            for number, batch in enumerate(batches):
                progress = (epoch + number / len(batches)) / stage.epochs
                rate = stage.rate[0] + progress * (stage.rate[1] - stage.rate[0])
                rate *= min(1, (len(steps) + 1) / recipe.warmup_steps)
                members = [pairs[index] for index in batch]
                steps.append(Step(members, rate, number == len(batches) - 1, stage.soft, variations))
    return steps


def _usable(
    examples: Sequence[Example], network: DetieConfig | UseConfig, tokenizer: Tokenizer, chance: random.Random
) -> tuple[list[Pair], list[int]]:
    """The network's queries, each with its length in tokens, but for the empty and the overlong."""
    if isinstance(network, UseConfig):
        pairs = [pair for example in examples for pair in training_pairs(example, chance)]
    else:
        pairs = [(Query(example.text), example) for example in examples if split_words(example.text)]
    sizes = _lengths(tokenizer, [query.text for query, _ in pairs])
    if isinstance(network, UseConfig) and network.subject_query:
        names = _lengths(tokenizer, [query.text[slice(*query.subjects[0])] for query, _ in pairs if query.subjects])
        sizes = [size + name - 1 for size, name in zip(sizes, names, strict=True)]
    kept = [index for index, size in enumerate(sizes) if size <= MAX_TOKENS]
    return [pairs[index] for index in kept], [sizes[index] for index in kept]


def _lengths(tokenizer: Tokenizer, texts: list[str]) -> list[int]:
    return list(map(len, encodings(tokenizer, texts)))


def digest(recipe: Recipe, steps: Sequence[Step]) -> str:
    """Equal for two runs that have done the same so far. Stages may be added to a recipe whose run has begun."""
    start = recipe.encoder, recipe.start_from, recipe.layers, recipe.vocabulary, recipe.network, recipe.seed
    hashed = hashlib.sha256(repr((start, recipe.encoder_rate, recipe.head_rate)).encode())
    hashed.update(bytes(recipe.tuned_layers or 0) + b"unit" * (recipe.feed_forward or 0))
    for step in steps:
        hashed.update(repr((step.rate, [(gold.text, len(gold.facts)) for _, gold in step.pairs])).encode())
        hashed.update(b"soft" * step.soft + b"varied" * bool(step.variations))
    return hashed.hexdigest()
