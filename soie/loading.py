"""From a model folder to an extractor on the best device at hand."""

import ctypes
import os
from functools import lru_cache
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from tokenizers import Tokenizer

from soie.checkpoint import INT8_WEIGHTS, TOKENIZER, Manifest, locate, verify
from soie.extractor import Extractor, Runtime
from soie.onnx_runtime import OnnxRuntime
from soie.records import SoieError


def load_extractor(model: str | PathLike[str], min_confidence: float | None, threads: int | None) -> Extractor:
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise SoieError(f"the minimum confidence must be between 0 and 1, not {min_confidence}")
    folder = locate(model)
    manifest = verify(folder)
    return Extractor(
        network=manifest.network,
        name=manifest.architecture,
        fingerprint=manifest.fingerprint,
        threshold=manifest.threshold if min_confidence is None else min_confidence,
        calibration=manifest.calibration,
        tokenizer=_tokenizer((folder / TOKENIZER).read_bytes()),
        runtime=_runtime(folder, manifest, threads or usable_cores()),
    )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@lru_cache(maxsize=1)
def _tokenizer(content: bytes) -> Tokenizer:
    """The shipped models have the same one, and a run with subjects loads both."""
    return Tokenizer.from_buffer(content)


def _runtime(folder: Path, manifest: Manifest, threads: int) -> Runtime:
    if INT8_WEIGHTS in manifest.files and not _has_cuda():
        return OnnxRuntime(folder / INT8_WEIGHTS, threads)
    if not find_spec("torch"):
        raise SoieError(f"the float model at {folder} needs the package's `torch` extra")
    from soie.torch_runtime import TorchRuntime, best_device, load_network

    network = load_network(folder, manifest, best_device())
    return TorchRuntime(network.half() if best_device().type == "cuda" else network)


def _has_cuda() -> bool:
    """torch takes seconds to import, so it is asked only where there is a driver."""
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        from soie.torch_runtime import best_device
    except (OSError, ImportError):
        return False
    return best_device().type == "cuda"
