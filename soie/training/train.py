"""The whole of `soie train`: optimise, then write a float model and its int8 child."""

import gc
import math
import random
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch

from soie.checkpoint import FLOAT_WEIGHTS, INT8_WEIGHTS, TOKENIZER, Manifest, seal
from soie.corpora.formats import read_corpus
from soie.encoder import to_tensors
from soie.extractor import Extractor, Runtime
from soie.loading import usable_cores
from soie.onnx_runtime import OnnxRuntime
from soie.reading import encode
from soie.scoring.evaluation import open_outcomes, subject_outcomes
from soie.scoring.exact import Outcome, best_score
from soie.tokens import collate
from soie.torch_runtime import Network, TorchRuntime, best_device
from soie.training.calibration import fit_calibration
from soie.training.export import export
from soie.training.lessons import Lessons
from soie.training.loop import optimise
from soie.training.narrowing import narrow
from soie.training.plan import plan
from soie.training.quantise import quantise
from soie.training.recipe import Recipe
from soie.training.start import starting_point

SAMPLE_BATCHES = 32
"""How many training batches guide the narrowing, and set the ranges of the int8 activations."""
SAMPLE_BATCH_SIZE = 20


def train(recipe: Recipe, data: Path, output: Path, float_only: bool = False) -> None:
    """Leaves `state.pt`, `float/` and, unless `float_only`, `int8/` in `output`."""
    dev = read_corpus(recipe.dev, data, recipe.appended)
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    torch.backends.cuda.matmul.allow_tf32 = True
    network, tokenizer = starting_point(recipe)
    steps = plan(recipe, data, network.config, tokenizer)
    for name in ("float",) if float_only else ("float", "int8"):
        (output / name).mkdir(parents=True, exist_ok=True)
        tokenizer.save(str(output / name / TOKENIZER), pretty=False)

    def score(runtime: Runtime) -> list[Outcome]:
        extractor = Extractor(network.config, tokenizer, runtime)
        return (subject_outcomes if extractor.needs_subject else open_outcomes)(extractor, dev)

    numbers = random.Random(recipe.seed).sample(range(len(steps)), min(SAMPLE_BATCHES, len(steps)))
    queries = [[query for query, _ in steps[number].pairs[:SAMPLE_BATCH_SIZE]] for number in numbers]
    sample = [[encode(network.config, tokenizer, query) for query in batch] for batch in queries]

    def run_sample() -> object:
        return [TorchRuntime(network)(batch, -math.inf) for batch in sample]

    network.to(best_device())
    if recipe.feed_forward:
        narrow(network.encoder.transformer, recipe.feed_forward, run_sample)
    start = [weight.detach().clone() for weight in network.parameters()] if recipe.keep_start else None
    lessons = Lessons(network.config, tokenizer, steps, recipe.seed)
    gc.freeze()  # A plan's millions of objects would slow every collection.
    try:
        optimise(network, recipe, lessons, output / "state.pt", lambda: _line(score(TorchRuntime(network))))
    finally:
        gc.unfreeze()
    if start:
        for weight, before in zip(network.parameters(), start, strict=True):
            weight.detach().lerp_(before, recipe.keep_start)

    outcomes = score(TorchRuntime(network))
    safetensors.torch.save_file(network.cpu().state_dict(), output / "float" / FLOAT_WEIGHTS)
    _publish(network, recipe, outcomes, output / "float" / FLOAT_WEIGHTS)
    if float_only:
        return

    quantise(network.encoder.transformer, run_sample)
    weights = output / "int8" / INT8_WEIGHTS
    export(network, to_tensors(collate(sample[0]), network), weights)
    _publish(network, recipe, score(OnnxRuntime(weights, usable_cores())), weights)


def _line(outcomes: Sequence[Outcome]) -> str:
    languages = sorted({outcome.lang for outcome in outcomes})
    each = (f"{lang} {best_score([o for o in outcomes if o.lang == lang]).f1:.1f}" for lang in languages)
    return f"dev F1 {best_score(outcomes).f1:.1f} ({', '.join(each)})"


def _publish(network: Network, recipe: Recipe, outcomes: Sequence[Outcome], weights: Path) -> None:
    calibration, threshold = fit_calibration(outcomes)
    threshold = max(threshold, recipe.lowest_threshold)
    transformer = network.encoder.transformer.config.to_diff_dict()
    manifest = Manifest(
        network=network.config,
        transformer=transformer,
        calibration=calibration,
        threshold=threshold,
        appended=recipe.appended,
    )
    seal(weights.parent, manifest, weights.name)
    print(f"{weights.parent}: {_line(outcomes)}")
