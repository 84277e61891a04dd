"""A quantised network as one ONNX file, whose tensors keep their torch names so that torch can read them back."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor
from transformers import AttentionInterface

from soie.tokens import Batch
from soie.torch_runtime import Network

HALVE_ABOVE = 10_000
"""Float matrices with more elements than this are stored in half precision."""


class _Attention(torch.autograd.Function):
    """ONNX Runtime's fused attention, on (sentences, pieces, width)."""

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        split = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return torch.nn.functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        return graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads).setType(query.type())


def _unmasked_attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, *_: Any, **__: Any
) -> tuple[Tensor, None]:
    """The CPU runtime batches only sentences of equal length, so there is no padding to mask."""
    merged = (part.transpose(1, 2).flatten(2) for part in (query, key, value))
    return _Attention.apply(*merged, module.num_attention_heads), None


def export(network: Network, sample: Batch[Tensor], path: Path) -> None:
    AttentionInterface.register("soie_onnx", _unmasked_attention)
    network.encoder.transformer.set_attn_implementation("soie_onnx")
    axes = {name: {0: "sentences"} for name in Batch._fields if name != "floor"}
    axes["pieces"][1], axes["segments"][1], axes["features"][1] = "pieces", "pieces", "words"
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # Tracing, because torch.export cannot follow an LSTM over a number of rows that depends on the data.
        torch.onnx.export(
            network.eval(),
            tuple(sample),
            traced,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=20,
            do_constant_folding=False,
            input_names=list(Batch._fields),
            dynamic_axes=axes,
        )
    model = onnx.load_from_string(traced.getvalue())
    _halve(model.graph)
    _approximate_gelu(model.graph)
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    onnx.save(model, path)


def _approximate_gelu(graph: onnx.GraphProto) -> None:
    """The form with tanh takes half the time. It is off by under 0.001, far less than the rounding that follows."""
    for node in graph.node:
        if node.op_type == "Gelu" and "/transformer/" in node.name:
            node.op_type, node.domain = "FastGelu", "com.microsoft"
            node.ClearField("attribute")


def _halve(graph: onnx.GraphProto) -> None:
    for tensor in graph.initializer:
        array, name = numpy_helper.to_array(tensor), tensor.name
        if array.dtype == np.float32 and array.ndim > 1 and array.size > HALVE_ABOVE:
            tensor.CopyFrom(numpy_helper.from_array(array.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
