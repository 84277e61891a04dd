"""The steps of a run. They follow from the recipe and its data alone, so a run can resume at any of them."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from soie.batching import batches_by_length
from soie.corpora.facts import read_examples
from soie.corpora.queries import training_pairs
from soie.detie.config import DetieConfig
from soie.reading import encode
from soie.records import Example, Query, SoieError
from soie.tokens import MAX_TOKENS, Tokens
from soie.training.recipe import Recipe
from soie.use.config import UseConfig

LENGTH_JITTER = 0.08
"""Batches are cut from lengths blurred by this share, so that their members change from epoch to epoch."""


@dataclass(frozen=True, slots=True)
class Step:
    examples: list[Example]
    tokens: list[Tokens]
    rate: float
    ends_epoch: bool


def plan(recipe: Recipe, data: Path, network: DetieConfig | UseConfig, tokenizer: Tokenizer) -> list[Step]:
    steps: list[Step] = []
    chance = random.Random(recipe.seed)
    for stage in recipe.stages:
        examples = [example for file in stage.train for example in read_examples(file, data)]
        if stage.sentences:
            examples = chance.sample(examples, min(stage.sentences, len(examples)))
        if isinstance(network, UseConfig):
            pairs = [pair for example in examples for pair in training_pairs(example, chance)]
        else:
            pairs = [(Query(example.text), example) for example in examples]
        tokenised = ((example, encode(network, tokenizer, query)) for query, example in pairs)
        usable = [(example, tokens) for example, tokens in tokenised if tokens.words and len(tokens) <= MAX_TOKENS]
        if not usable:
            raise SoieError(
                f"no sentence of {stage.train[0]} can be trained on: are they empty, or over {MAX_TOKENS} tokens?"
            )
        for epoch in range(stage.epochs):
            lengths = [len(tokens) * (1 + chance.uniform(0, LENGTH_JITTER)) for _, tokens in usable]
            batches = batches_by_length(lengths, recipe.batch_tokens)
            chance.shuffle(batches)
            for number, batch in enumerate(batches):
                progress = (epoch + number / len(batches)) / stage.epochs
                rate = stage.rate[0] + progress * (stage.rate[1] - stage.rate[0])
                warmth = min(1, (len(steps) + 1) / recipe.warmup_steps)
                members, tokens = zip(*(usable[index] for index in batch), strict=True)
                steps.append(Step(list(members), list(tokens), rate * warmth, number == len(batches) - 1))
    return steps


def digest(recipe: Recipe, steps: Sequence[Step]) -> str:
    """Equal for two runs that have done the same so far. Stages may be added to a recipe whose run has begun."""
    start = recipe.encoder, recipe.start_from, recipe.layers, recipe.vocabulary, recipe.network, recipe.seed
    hashed = hashlib.sha256(repr((start, recipe.encoder_rate, recipe.head_rate)).encode())
    for step in steps:
        hashed.update(repr((step.rate, [(example.text, len(example.facts)) for example in step.examples])).encode())
    return hashed.hexdigest()
