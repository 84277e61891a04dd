"""Int8 stand-ins for the Transformer's layers, which ONNX Runtime runs as integer kernels.

Activation scales are fixed in advance. Scales taken from each batch would let a sentence's neighbours change its facts.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

WEIGHT_LIMIT = 63
"""Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, and full-range weights would overflow."""
SMOOTHING = 0.5
"""The share of each input channel's range that moves into the weights (SmoothQuant, Xiao et al., 2023)."""


def quantise_rows(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1).clamp(min=1e-8) / limit
    return (matrix / scale[:, None]).round().to(torch.int8), scale


class _IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, step: Tensor, zero: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        levels = ((x / step).round() + zero).clamp(0, 255) - zero
        return levels @ weight.float() * step * scale + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, step: Any, zero: Any, weight: Any, scale: Any, bias: Any) -> Any:
        levels = graph.op("QuantizeLinear", x, step, zero)
        no_offset = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", levels, weight, step, scale, zero, no_offset, bias)
        return product.setType(x.type().with_sizes([None] * 3))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, low: Tensor, high: Tensor) -> None:
        """`low` and `high` bound each input channel."""
        super().__init__()
        reach = torch.maximum(-low, high)
        smoothing = reach.clamp(min=reach.median() / 2) ** -SMOOTHING
        lowest, highest = (low * smoothing).min().clamp(max=0), (high * smoothing).max().clamp(min=0)
        step = (highest - lowest) / 255
        weight, scale = quantise_rows(linear.weight.detach() / smoothing, WEIGHT_LIMIT)
        self.smoothing = nn.Buffer(smoothing)
        self.step = nn.Buffer(step)
        self.zero = nn.Buffer((-lowest / step).round().to(torch.uint8))
        self.weight = nn.Buffer(weight.T.contiguous())
        self.scale = nn.Buffer(scale)
        self.bias = linear.bias

    def forward(self, x: Tensor) -> Tensor:
        return _IntegerProduct.apply(x * self.smoothing, self.step, self.zero, self.weight, self.scale, self.bias)


class Int8Embedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        weight, scale = quantise_rows(embedding.weight.detach(), 127)
        self.weight = nn.Buffer(weight)
        self.scale = nn.Buffer(scale)

    def forward(self, rows: Tensor) -> Tensor:
        return self.weight[rows].float() * self.scale[rows][..., None]


def quantise(transformer: Any, run_sample: Callable[[], object]) -> None:
    """Swap the layers in place, with the input ranges that they see during `run_sample`."""
    linears = {name: module for name, module in transformer.named_modules() if isinstance(module, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = {linear: [] for linear in linears.values()}

    def record(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[linear].append(torch.stack(inputs[0].flatten(0, -2).aminmax(dim=0)))

    for linear in linears.values():
        linear.register_forward_pre_hook(record)
    run_sample()
    for name, linear in linears.items():
        lows, highs = torch.stack(seen[linear]).unbind(1)
        transformer.set_submodule(name, Int8Linear(linear, lows.amin(0), highs.amax(0)))
    transformer.set_input_embeddings(Int8Embedding(transformer.get_input_embeddings()))
