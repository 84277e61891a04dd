"""Sentences a second through `soie extract`, beside the DetIE paper's set-up, in one run."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
from main_text import gold_sets
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from crawl.article import Article, read_article
from crawl.sentences import split_sentences
from soie.corpora.facts import read_examples

BASELINE = "google-bert/bert-base-multilingual-cased"
BASELINE_BATCH = 32
SOIE = Path(sys.executable).with_name("soie")
NAME = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*|[\u3400-\u9fff]{2}")


def inputs(data: Path) -> dict[str, list[str]]:
    """The distinct sentences of real pages, in page order."""
    if not (data / "pages").is_dir():
        print(f"{data}/pages is absent, so the input is the project's own training sentences, which are short.")
        corpus = Path(__file__).parents[1] / "corpus"
        return {"written": [e.text for path in corpus.glob("written-*") for e in read_examples(path, data)]}
    sets = gold_sets(data / "pages")
    found = {}
    for name, key in ("English", "article-extraction-benchmark"), ("Chinese", "magic-html, Chinese"):
        articles = [article for case in sets[key] if isinstance(article := read_article(case.page), Article)]
        found[name] = list({s.text: None for a in articles for s in split_sentences(a.text, a.language)})
    return found


def ours(rows: list[dict[str, str]], model: str) -> float:
    """The whole command: start-up, loading, tokenising, decoding and output. A refused sentence does not count."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sentences.jsonl"
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        start = time.perf_counter()
        output = subprocess.check_output([SOIE, "extract", "--input", path, "--model", model])
        seconds = time.perf_counter() - start
    return sum("failure" not in json.loads(line) for line in output.splitlines()) / seconds


@torch.inference_mode()
def baseline(encoder: torch.nn.Module, batches: list[dict[str, torch.Tensor]]) -> float:
    """The encoder alone, already loaded and warm, on text already tokenised."""
    start = time.perf_counter()
    for batch in batches:
        encoder(**batch)
    return sum(len(batch["input_ids"]) for batch in batches) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline-batches", type=int, default=8, help="drawn anew from the input in each round")
    args = parser.parse_args()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    tokenizer, encoder = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).eval()
    baseline(encoder, [tokenizer(["A sentence to warm up on."] * BASELINE_BATCH, return_tensors="pt")])
    chance = random.Random(0)
    for name, texts in inputs(args.data).items():
        batches = [
            tokenizer(
                texts[at : at + BASELINE_BATCH], padding=True, truncation=True, max_length=256, return_tensors="pt"
            )
            for at in range(0, len(texts), BASELINE_BATCH)
        ]
        sentences = [{"text": text} for text in texts]
        pairs = [{"text": text, "subject": found[0]} for text in texts if (found := NAME.search(text))]
        rounds = []
        for _ in range(args.rounds):
            # A sample stands for the whole input, scaled by its share of the padded tokens.
            sample = chance.sample(batches, min(args.baseline_batches, len(batches)))
            size = [
                sum(b["input_ids"].numel() for b in some) / sum(len(b["input_ids"]) for b in some)
                for some in (sample, batches)
            ]
            rounds.append((baseline(encoder, sample) * size[0] / size[1], ours(sentences, "detie"), ours(pairs, "use")))
        paper, detie, use = map(median, zip(*rounds, strict=True))
        ratios = [rates[1] / rates[0] for rates in rounds]
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"{name}: {len(texts)} sentences, median of {args.rounds} rounds, {torch.get_num_threads()} threads")
        print(f"  the paper's set-up  {paper:6.1f} sentences/s")
        print(f"  soie extract, DetIE {detie:6.1f} sentences/s  {detie / paper:.1f}x ({spread})")
        print(f"  soie extract, USE   {use:6.1f} pairs/s      {use / paper:.1f}x")


if __name__ == "__main__":
    main()
