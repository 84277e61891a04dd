"""Both models on a GPU, beside the DetIE paper's set-up on the same card."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch

import soie
from benchmarks.paper_encoder import PaperEncoder
from benchmarks.samples import pairs
from soie.corpora.facts import read_passages
from soie.extractor import Extractor
from soie.subjects import occurrences


def rate(count: int, work: Callable[[], object], rounds: int) -> float:
    """Items a second: the median of `rounds`, after one to warm up."""
    seconds = []
    for _ in range(1 + rounds):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return count / median(seconds[1:])


def paper(texts: list[str]) -> Callable[[], object]:
    """The encoder alone, on text already tokenised and on the card."""
    encoder = PaperEncoder()
    encoder.bert.cuda()
    return partial(encoder.run, [{key: ids.cuda() for key, ids in batch.items()} for batch in encoder.batches(texts)])


def network(model: Extractor, queries: list[soie.Query]) -> tuple[int, Callable[[], object]]:
    """The encoder and the heads, on text already tokenised, with the copies to and from the card."""
    batches = [list(batch.values()) for batch in model.batches(queries)[0]]
    return sum(map(len, batches)), lambda: [len(model.runtime(batch, model.floor)) for batch in batches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help='{"text"} a line')
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("torch finds no GPU")
    texts = list(dict.fromkeys(read_passages(args.sentences)))
    named = (soie.Query(row["text"], occurrences(row["text"], [row["subject"]])) for row in pairs(texts))
    baseline = rate(len(texts), paper(texts), args.rounds)
    print(f"{torch.cuda.get_device_name()}, {len(texts)} sentences: the paper's set-up {baseline:.0f}/s")
    for name, queries in ("detie", list(map(soie.Query, texts))), ("use", [q for q in named if q.subjects]):
        model = soie.load(name)
        alone = rate(*network(model, queries), args.rounds)
        whole = rate(len(queries), partial(model.answer, queries), args.rounds)
        print(
            f"{name}: network {alone:.0f}/s ({alone / baseline:.1f}x), in all {whole:.0f}/s ({whole / baseline:.1f}x)"
        )


if __name__ == "__main__":
    main()
