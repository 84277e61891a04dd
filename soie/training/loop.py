"""The optimisation loop, which saves its state as it goes and resumes from it."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch.utils.data import DataLoader
from tqdm import tqdm

from soie.loading import usable_cores
from soie.records import SoieError
from soie.torch_runtime import Network
from soie.training.lessons import Lessons, loss
from soie.training.narrowing import match_width
from soie.training.plan import Step, digest
from soie.training.recipe import Recipe

STATE_VERSION = 1
SAVE_EVERY_SECONDS = 180
WEIGHT_DECAY = 0.05
MAX_LOADERS = 4


def optimise(network: Network, recipe: Recipe, lessons: Lessons, state: Path, report: Callable[[], str]) -> None:
    """Run the steps that `state` has not seen. `report` gives the line to print after each epoch."""
    steps = lessons.steps
    optimiser, done = _resume(network, recipe, steps, state) if state.exists() else (_optimiser(network, recipe), 0)
    saved_at, mean_loss = time.monotonic(), 0.0
    network.train()
    loaders = min(MAX_LOADERS, usable_cores() - 1) if next(network.parameters()).is_cuda else 0
    ahead = DataLoader(lessons, None, sampler=range(done, len(steps)), num_workers=loaders, collate_fn=tuple)
    with tqdm(total=len(steps), initial=done, desc="training", unit="step", mininterval=5, smoothing=0.05) as bar:
        for number, (step, lesson) in enumerate(zip(steps[done:], ahead, strict=True), done + 1):
            torch.manual_seed(recipe.seed + number)  # Dropout is then the same in a resumed run.
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * step.rate
            total = loss(network, lesson)
            optimiser.zero_grad()
            total.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()

            mean_loss += (total.item() / len(step.pairs) - mean_loss) / min(number - done, 100)
            bar.set_postfix(loss=mean_loss, refresh=False)
            bar.update()
            if number == len(steps) or time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                _save(network, optimiser, number, digest(recipe, steps[:number]), state)
                saved_at = time.monotonic()
            if step.ends_epoch:
                bar.write(f"step {number}: {report()}")
                network.train()


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    """The piece embeddings stay frozen, so that words and languages unseen in training keep their place."""
    transformer = network.encoder.transformer
    transformer.get_input_embeddings().requires_grad_(False)
    if recipe.tuned_layers:
        transformer.requires_grad_(False).encoder.layer[-recipe.tuned_layers :].requires_grad_(True)
    pretrained = set(transformer.parameters())
    tuned = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {
            "params": [weight for weight in tuned if weight in pretrained],
            "peak": recipe.encoder_rate,
            "weight_decay": 0,
        },
        {"params": [weight for weight in tuned if weight not in pretrained], "peak": recipe.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)


def _save(network: Network, optimiser: torch.optim.Optimizer, done: int, history: str, state: Path) -> None:
    content = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "done": done, "digest": history}
    partial = state.with_suffix(".partial")
    torch.save({"format_version": STATE_VERSION, **content}, partial)
    partial.replace(state)


def _resume(network: Network, recipe: Recipe, steps: Sequence[Step], state: Path) -> tuple[torch.optim.Optimizer, int]:
    """The optimiser as it was saved, and the number of steps done."""
    saved = torch.load(state, map_location="cpu")
    if saved["format_version"] > STATE_VERSION:
        raise SoieError(f"{state} has format version {saved['format_version']}, which needs a newer soie")
    if saved["digest"] != digest(recipe, steps[: saved["done"]]):
        raise SoieError(f"{state} comes from another recipe or other data: delete it, or choose another --output")
    # The shipped model that a run started from may have had another width in that release.
    stored = {name.removeprefix("encoder.transformer."): weight for name, weight in saved["network"].items()}
    match_width(network.encoder.transformer, stored)
    network.load_state_dict(saved["network"])
    optimiser = _optimiser(network, recipe)
    optimiser.load_state_dict(saved["optimiser"])
    tqdm.write(f"resuming after step {saved['done']}")
    return optimiser, saved["done"]
