"""A network in int8 on the CPU."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime
from numpy.typing import NDArray

from soie.tokens import Tokens, collate


class OnnxRuntime:
    """Each batch runs on one thread, which keeps the cores busier than splitting small matrices among them."""

    batch_tokens = 384
    max_padding = 0.0
    """Only sentences of equal length share a batch: no work goes to padding, and it cannot sway the rounding."""

    def __init__(self, weights: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It plans for one input shape, and ours change with every batch.
        options.enable_cpu_mem_arena = False  # Threads would share it, and pass its blocks between the cores' caches.
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.inputs = [argument.name for argument in self.session.get_inputs()]
        self.threads = threads

    def __call__(self, sentences: Sequence[Tokens], floor: float) -> list[NDArray]:
        batch = collate(sentences, floor)
        return self.session.run(None, {name: getattr(batch, name) for name in self.inputs})
