"""A network on torch: float weights on any device, and the int8 weights in half precision on CUDA."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AutoConfig, AutoModel, PreTrainedModel

from soie.checkpoint import FLOAT_WEIGHTS, INT8_WEIGHTS, Manifest
from soie.detie.config import DetieConfig
from soie.detie.model import Detie
from soie.encoder import to_tensors
from soie.tokens import Tokens, collate
from soie.use.config import UseConfig
from soie.use.model import Use

Network = Detie | Use


def best_device() -> torch.device:
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each shape, and ours change with every batch.
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def build_network(transformer: PreTrainedModel, config: DetieConfig | UseConfig) -> Network:
    transformer.pooler = None
    return Detie(transformer, config) if isinstance(config, DetieConfig) else Use(transformer, config)


def load_network(folder: Path, manifest: Manifest, device: torch.device | str = "cpu") -> Network:
    """The float32 network of a model folder, dequantised if need be."""
    with torch.device(device):
        network = build_network(AutoModel.from_config(AutoConfig.for_model(**manifest.transformer)), manifest.network)
    if FLOAT_WEIGHTS in manifest.files:
        network.load_state_dict(safetensors.torch.load_file(folder / FLOAT_WEIGHTS))
    else:
        stored = _onnx_tensors(folder / INT8_WEIGHTS)
        network.load_state_dict({name: _dequantised(name, stored) for name in network.state_dict()})
    return network


def _onnx_tensors(path: Path) -> dict[str, Tensor]:
    graph = onnx.load(path).graph
    tensors = {t.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    for node in graph.node:  # The exporter stores equal tensors once.
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    return tensors


def _dequantised(name: str, stored: dict[str, Tensor]) -> Tensor:
    """Undoes `training.quantise`."""
    tensor, layer = stored[name], name.removesuffix("weight")
    if tensor.dtype != torch.int8:
        return tensor.float()
    if f"{layer}smoothing" in stored:
        tensor = tensor.T * stored[f"{layer}smoothing"]
    return tensor * stored[f"{layer}scale"][:, None]


class TorchRuntime:
    threads = 1
    max_padding = 0.2

    def __init__(self, network: Network) -> None:
        self.network = network.eval()
        self.batch_tokens = 8192 if next(network.parameters()).is_cuda else 1024

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[Tokens], floor: float) -> list[NDArray]:
        outputs = self.network(*to_tensors(collate(sentences, floor), self.network))
        return [(output.float() if output.is_floating_point() else output).cpu().numpy() for output in outputs]
