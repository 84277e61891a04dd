"""How near DetIE's encoder is to the rate at which one core multiplies int8 matrices, in ONNX Runtime."""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

import soie
from benchmarks import samples
from benchmarks.measuring import options
from soie.checkpoint import INT8_WEIGHTS, locate, verify
from soie.tokens import collate

SIDES = (384, 768, 1536)
PAGES = 80


def one_thread(model: bytes | Path, profile: str = "") -> onnxruntime.InferenceSession:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads, settings.enable_mem_pattern = 1, False
    settings.enable_profiling, settings.profile_file_prefix = bool(profile), profile
    return onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])


def product_rate(side: int) -> float:
    """Multiply-adds a second of a bare product of square matrices, at best."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
        "product",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [side, side])],
        [helper.make_tensor_value_info("c", TensorProto.INT32, [side, side])],
        [numpy_helper.from_array(np.ones((side, side), np.int8), "b")],
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])
    session, feed, times = one_thread(model.SerializeToString()), {"a": np.ones((side, side), np.uint8)}, []
    for _ in range(20):
        start = time.perf_counter()
        session.run(None, feed)
        times.append(time.perf_counter() - start)
    return side**3 / min(times)


def main() -> None:
    args = options(__doc__).parse_args()
    extractor, shape = soie.load("detie"), verify("detie").transformer
    texts = samples.sentences(samples.real_pages(args.data)[:PAGES])["en"]
    batches = [list(batch.values()) for batch in extractor.batches(map(soie.Query, texts))[0]]
    sentences = [tokens for batch in batches for tokens in batch]
    with tempfile.TemporaryDirectory() as folder:
        session = one_thread(locate("detie") / INT8_WEIGHTS, f"{folder}/profile")
        for batch in (collate(batch, extractor.floor) for batch in batches):
            session.run(None, {given.name: getattr(batch, given.name) for given in session.get_inputs()})
        events = json.loads(Path(session.end_profiling()).read_text())
    seconds: Counter[str] = Counter()
    for event in (event for event in events if event["cat"] == "Node"):
        seconds["the network"] += event["dur"] / 1e6
        seconds["the encoder"] += event["dur"] / 1e6 * ("/transformer/" in event["name"])
        seconds["its products"] += event["dur"] / 1e6 * (event["args"]["op_name"] == "MatMulIntegerToFloat")
    width, peak = shape["hidden_size"], max(map(product_rate, SIDES))
    work = sum(map(len, sentences)) * shape["num_hidden_layers"] * width * (4 * width + 2 * shape["intermediate_size"])
    print(f"{len(sentences):,} sentences. A bare product: {peak / 1e9:.0f} G multiply-adds a second")
    for name, spent in seconds.items():
        rate = f"{work / spent / 1e9:.0f} G a second, {work / spent / peak:.0%} of that"
        print(f"{name:<13} {1000 * spent / len(sentences):.2f} ms a sentence, {rate}")


if __name__ == "__main__":
    main()
