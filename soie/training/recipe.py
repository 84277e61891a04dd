"""A recipe: everything that a training run depends on, read from TOML."""

from pathlib import Path
from typing import Annotated

import msgspec

from soie.corpora.settings import named_in, read_toml
from soie.detie.config import DetieConfig
from soie.records import SoieError
from soie.use.config import UseConfig

Count = Annotated[int, msgspec.Meta(gt=0)]
Files = Annotated[tuple[Path, ...], msgspec.Meta(min_length=1)]


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    train: Files
    """A name may hold a `*`."""
    epochs: Count
    rate: tuple[float, float] = (1.0, 0.0)
    """The share of the learning rates at the stage's start and end, with a straight line between."""
    sentences: Count | None = None
    """Train on a random sample of this size."""
    batch_tokens: Count | None = None
    """In place of the recipe's."""
    soft: bool = False
    """Learn each fact's confidence, as a teacher gave it, instead of taking every fact as certain."""
    variations: bool = False
    """Swap names and vary the punctuation at random."""


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    stages: Annotated[tuple[Stage, ...], msgspec.Meta(min_length=1)]
    dev: Path
    encoder: str | None = None
    """A model hub name or a folder."""
    start_from: str | None = None
    """A model to fine-tune, in place of `encoder`, `layers` and `vocabulary`."""
    keep_start: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.0
    """The finished model is a weighted mean of the trained weights and, by this share, those of `start_from`."""
    layers: Count | None = None
    feed_forward: Count | None = None
    """Narrow each feed-forward layer to this many units before training."""
    tuned_layers: Count | None = None
    """Only this many of the top layers learn."""
    vocabulary: Count | None = None
    vocabulary_text: tuple[Path, ...] = ()
    network: DetieConfig | UseConfig | None = None
    """With `start_from`, a new network of this shape on that model's encoder. With `encoder`, DetIE by default."""
    appended: str = ""
    """Words put after each sentence, for corpora whose facts use words that the sentence lacks."""
    lowest_threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    """The default threshold is the one with the best dev F1, but no lower than this."""
    encoder_rate: float = 2e-4
    head_rate: float = 2e-3
    warmup_steps: Count = 150
    batch_tokens: Count = 640
    seed: int = 0


def matching(pattern: Path) -> list[Path]:
    """The file itself, or those that a `*` in its name stands for."""
    return [pattern] if pattern.is_file() else sorted(filter(Path.is_file, pattern.parent.glob(pattern.name)))


def read_recipe(path: Path, data: Path) -> Recipe:
    def locate(_: type, name: str) -> Path:
        file = named_in(path, name, data).resolve()
        if not matching(file):
            raise ValueError(f"no such file: {file}" + (" (see --data)" if "{data}" in name else ""))
        return file

    recipe = read_toml(path, Recipe, locate)
    if (recipe.encoder is None) == (recipe.start_from is None):
        raise SoieError(f"{path}: give either `encoder` or `start_from`")
    if recipe.keep_start and (recipe.encoder or recipe.network):
        raise SoieError(f"{path}: `keep_start` needs a trained network: give `start_from`, and no [network]")
    return recipe
