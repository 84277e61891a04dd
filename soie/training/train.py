"""The whole of `soie train`: optimise, then write a float model and its int8 child."""

import random
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch

from soie.checkpoint import FLOAT_WEIGHTS, INT8_WEIGHTS, TOKENIZER, Manifest, seal
from soie.corpora.facts import read_examples
from soie.encoder import to_tensors
from soie.extractor import Extractor, Runtime
from soie.loading import usable_cores
from soie.onnx_runtime import OnnxRuntime
from soie.scoring.evaluation import open_outcomes, subject_outcomes
from soie.scoring.exact import Outcome, best_score
from soie.torch_runtime import Network, TorchRuntime, best_device
from soie.training.calibration import fit_calibration
from soie.training.export import export
from soie.training.loop import optimise
from soie.training.plan import plan
from soie.training.quantise import quantise
from soie.training.recipe import Recipe
from soie.training.start import starting_point

RANGE_BATCHES = 32
"""How many training batches set the ranges of the int8 activations."""


def train(recipe: Recipe, data: Path, output: Path) -> None:
    """Leaves `state.pt`, `float/` and `int8/` in `output`."""
    dev = read_examples(recipe.dev, data)
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    network, tokenizer = starting_point(recipe)
    steps = plan(recipe, data, network.config, tokenizer)
    for name in "float", "int8":
        (output / name).mkdir(parents=True, exist_ok=True)
        tokenizer.save(str(output / name / TOKENIZER), pretty=False)

    def score(runtime: Runtime) -> list[Outcome]:
        extractor = Extractor(network.config, tokenizer, runtime)
        return (subject_outcomes if extractor.needs_subject else open_outcomes)(extractor, dev)

    network.to(best_device())
    optimise(network, recipe, steps, output / "state.pt", lambda: _line(score(TorchRuntime(network))))

    runtime = TorchRuntime(network.cpu())
    safetensors.torch.save_file(network.state_dict(), output / "float" / FLOAT_WEIGHTS)
    _publish(network, recipe, score(runtime), output / "float" / FLOAT_WEIGHTS)

    sample = random.Random(recipe.seed).sample(steps, min(RANGE_BATCHES, len(steps)))
    quantise(network.encoder.transformer, lambda: [runtime(step.tokens) for step in sample])
    weights = output / "int8" / INT8_WEIGHTS
    export(network, to_tensors(sample[0].tokens, network), weights)
    _publish(network, recipe, score(OnnxRuntime(weights, usable_cores())), weights)


def _line(outcomes: Sequence[Outcome]) -> str:
    languages = sorted({outcome.lang for outcome in outcomes})
    each = (f"{lang} {best_score([o for o in outcomes if o.lang == lang]).f1:.1f}" for lang in languages)
    return f"dev F1 {best_score(outcomes).f1:.1f} ({', '.join(each)})"


def _publish(network: Network, recipe: Recipe, outcomes: Sequence[Outcome], weights: Path) -> None:
    calibration, threshold = fit_calibration(outcomes)
    threshold = max(threshold, recipe.lowest_threshold)
    transformer = network.encoder.transformer.config.to_diff_dict()
    manifest = Manifest(network=network.config, transformer=transformer, calibration=calibration, threshold=threshold)
    seal(weights.parent, manifest, weights.name)
    print(f"{weights.parent}: {_line(outcomes)}")
