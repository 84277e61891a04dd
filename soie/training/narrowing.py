"""Narrower feed-forward layers, which hold two thirds of the Transformer's arithmetic."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

RIDGE = 1e-3
"""As a share of a unit's mean variance."""
DROPPED_AT_ONCE = 16


def narrow(transformer: Any, width: int, run_sample: Callable[[], object]) -> None:
    """Keep `width` units of each layer, in place. They take over the others' work, as seen during `run_sample`."""
    moments: dict[nn.Module, Tensor] = {}

    def record(output: nn.Module, inputs: tuple[Tensor]) -> None:
        units = nn.functional.pad(inputs[0].flatten(0, -2), (0, 1), value=1.0)  # The last one carries the bias.
        moments[output] = moments.get(output, 0) + (units.T @ units).double()

    layers = transformer.encoder.layer
    hooks = [layer.output.dense.register_forward_pre_hook(record) for layer in layers]
    run_sample()
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        into, out_of = layer.intermediate.dense, layer.output.dense
        weights = torch.cat([out_of.weight, out_of.bias[:, None]], dim=1).detach().double()
        kept, weights = _without_weakest(weights, moments[out_of], width)
        _refill(into, into.weight[kept], into.bias[kept])
        _refill(out_of, weights[:, :-1], weights[:, -1])
    transformer.config.intermediate_size = len(kept)


def match_width(transformer: Any, stored: Mapping[str, Tensor]) -> None:
    """Give the feed-forward layers the width that they have among the `stored` weights of the Transformer."""
    for name, linear in transformer.named_modules():
        if isinstance(linear, nn.Linear) and linear.weight.shape != stored[f"{name}.weight"].shape:
            _refill(linear, stored[f"{name}.weight"], stored[f"{name}.bias"])
            if name.endswith("intermediate.dense"):
                transformer.config.intermediate_size = linear.out_features


def _without_weakest(weights: Tensor, moments: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """The units to keep, and the least-squares weights on them (Optimal Brain Surgeon, Hassibi and Stork, 1993)."""
    kept = torch.arange(len(moments) - 1, device=moments.device)
    inverse = (moments + RIDGE * moments.diagonal().mean() * torch.eye(len(moments), device=moments.device)).inverse()
    while len(kept) > width:
        harm = (weights.square().sum(0) / inverse.diagonal())[:-1]
        gone = harm.topk(min(DROPPED_AT_ONCE, len(kept) - width), largest=False).indices
        stay = torch.ones_like(inverse[0], dtype=torch.bool).index_fill_(0, gone, False)
        imitation = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stay])
        weights = weights[:, stay] - weights[:, gone] @ imitation
        inverse = inverse[stay][:, stay] - inverse[stay][:, gone] @ imitation
        kept = kept[stay[:-1]]
    return kept, weights


def _refill(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = (nn.Parameter(part.detach().to(linear.weight).contiguous()) for part in (weight, bias))
    linear.out_features, linear.in_features = weight.shape
