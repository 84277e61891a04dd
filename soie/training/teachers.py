"""Labels for plain sentences, from one or more teachers, in shards that a stopped run does not repeat."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

import soie
from soie.checkpoint import verify
from soie.records import SoieError
from soie.training.panel import consult

SHARD = 2500

_load = cache(soie.load)


def label(teachers: Sequence[str], sentences: Sequence[str], output: Path, min_confidence: float, workers: int) -> None:
    """Write the sentences, with their facts, to `output`. The shards wait in a folder beside it until all are done."""
    manifests = [verify(teacher) for teacher in teachers]
    if all(manifest.architecture != "detie" for manifest in manifests):
        raise SoieError("one teacher must be a DetIE model, since the sentences come with no subject")
    settings = [manifest.fingerprint for manifest in manifests], min_confidence
    folder = output.with_name(f"{output.name}.shards")
    folder.mkdir(parents=True, exist_ok=True)
    parts = (sentences[start : start + SHARD] for start in range(0, len(sentences), SHARD))
    shards = {folder / hashlib.sha256(json.dumps([settings, part]).encode()).hexdigest(): part for part in parts}
    missing = [path for path in shards if not path.exists()]
    work = partial(_label_shard, teachers, min_confidence, 1 if workers > 1 else None)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        finished = pool.map(work, missing, map(shards.__getitem__, missing))
        list(tqdm(finished, "labelling", len(shards), initial=len(shards) - len(missing), unit="shard", mininterval=5))
    with output.open("wb") as file:
        file.writelines(path.read_bytes() for path in shards)
    shutil.rmtree(folder)


def _label_shard(
    teachers: Sequence[str], min_confidence: float, threads: int | None, path: Path, sentences: Sequence[str]
) -> None:
    examples = consult([_load(teacher, 0, threads) for teacher in teachers], sentences, min_confidence)
    lines = (json.dumps({"text": e.text, "facts": [fact.to_json() for fact in e.facts]}) + "\n" for e in examples)
    unfinished = path.with_suffix(".partial")
    unfinished.write_text("".join(lines))
    unfinished.replace(path)
