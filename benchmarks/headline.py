"""soie beside its four baselines, in one run. The real pages are dealt out among the rounds, each page to one."""

import json
import logging
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import median

from goose3 import Goose
from pyarrow.parquet import read_metadata

from benchmarks import plain_job, samples
from benchmarks.built_pages import BARE, Builder
from benchmarks.literal_use import LiteralUse
from benchmarks.measuring import options, python, soie
from benchmarks.paper_encoder import PaperEncoder
from crawl.article import read_article
from pipelines.store import open_snapshot
from soie.corpora.facts import read_examples

HANDS = 3
LANGUAGES = {"en": "English", "zh": "Chinese"}
BASELINE_BATCHES = 4
GOOSE_PAGES = 80
USE_PAIRS = 2000
PLAIN_SHARE = 0.15
PLAIN_JOB = "import sys, benchmarks.plain_job as job; job.main(*sys.argv[1:])"

Result = tuple[str, float, float]
"""What was done, and how many a second by soie and by the baseline."""
encoder, sentences = cache(PaperEncoder), cache(samples.sentences)


def detie(hand: Sequence[Path], _: Sequence[Path], folder: Path) -> Iterator[Result]:
    for name, texts in _by_language(hand):
        ours = _extract([{"text": text} for text in texts], "detie", folder)
        yield f"DetIE, {name} sentences", ours, len(texts) / encoder().seconds(texts, BASELINE_BATCHES)


def use(hand: Sequence[Path], _: Sequence[Path], folder: Path) -> Iterator[Result]:
    for name, texts in _by_language(hand):
        pairs = samples.pairs(texts)[:USE_PAIRS]
        yield f"USE, {name} pairs", _extract(pairs, "use", folder), LiteralUse(encoder()).rate(pairs)


def text(hand: Sequence[Path], _: Sequence[Path], __: Path) -> Iterator[Result]:
    pages, goose = list(map(samples.load_page, hand[:GOOSE_PAGES])), Goose()

    def rate(read: Callable[..., object]) -> float:
        start = time.process_time()
        for page in pages:
            read(page)
        return len(pages) / (time.process_time() - start)

    yield "Main text, pages on one core", rate(read_article), rate(lambda page: plain_job.stock_text(goose, page.body))


def run(hand: Sequence[Path], every: Sequence[Path], folder: Path, share: float = PLAIN_SHARE) -> Iterator[Result]:
    """A run with subjects is short, so it takes every page."""
    for name, paths, names in ("no subjects", hand, ()), ("ten subjects", every, samples.SUBJECTS):
        (pages := folder / name / "pages").mkdir(parents=True)
        for number, path in enumerate(paths):
            shutil.copy(path, pages / f"{number}.html.gz")
        listed = ["--subjects", samples.write_subjects(folder / "subjects.csv")] if names else []
        plain = python("-c", PLAIN_JOB, pages, folder / name / "plain", share, *names)
        ours = soie("run", "--input", pages, "--output", folder / name / "output", *listed)
        [written] = (folder / name).glob("plain*")
        counts = (
            open_snapshot(folder / name / "output").commit.summary.funnel["sentences"],
            read_metadata(written).num_rows,
        )
        print("Sentences inferred by soie: {:,}; by the plain job: {:,}".format(*counts))
        baseline = len(paths) / (plain.seconds + float(plain.output))
        yield f"Pages to tables, {name}", len(paths) / ours.seconds, baseline
        if names:
            alone = soie("run", "--input", pages, "--output", folder / name / "detie", *listed, "--model", "detie")
            yield "The same, with --model detie", len(paths) / alone.seconds, baseline


ROWS = {row.__name__: row for row in (text, detie, use, run)}


def _by_language(hand: Sequence[Path]) -> list[tuple[str, list[str]]]:
    return [(name, sentences(hand)[code]) for code, name in LANGUAGES.items() if code in sentences(hand)]


def _extract(rows: list[dict[str, str]], model: str, folder: Path) -> float:
    """The whole command: start-up, loading, tokenising, decoding and output. A refused sentence does not count."""
    cost = soie("extract", "--input", samples.write_rows(folder / "rows.jsonl", rows), "--model", model)
    return sum("failure" not in json.loads(line) for line in cost.output.split("\n") if line) / cost.seconds


def _stand_ins(data: Path, folder: Path) -> list[Path]:
    print(f"{data}/pages is absent, so the pages are small ones of training sentences, and start-up weighs more.")
    texts = [example.text for example in read_examples(Path(__file__).parents[1] / "corpus/written-en.jsonl", data)]
    return sorted(Builder([BARE], texts, 10).write(folder, range(len(texts) // 10)).iterdir())


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rounds", type=int, default=HANDS, choices=range(1, HANDS + 1))
    parser.add_argument("--only", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--whole", action="store_true", help="run every batch of the plain job: 5 minutes more a round")
    args = parser.parse_args()
    rows = ROWS | ({"run": partial(run, share=1.0)} if args.whole else {})
    logging.getLogger("goose3").setLevel(logging.ERROR)
    results = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        pages = tuple(samples.real_pages(args.data) or _stand_ins(args.data, Path(scratch)))
        for turn in range(args.rounds):
            for row in args.only:
                for name, ours, theirs in rows[row](pages[turn::HANDS], pages, Path(tempfile.mkdtemp(dir=scratch))):
                    results[name].append((ours, theirs, ours / theirs))
                    print(f"round {turn + 1}: {name}: {ours:.1f} against {theirs:.3g} a second", flush=True)
    print(f"\n{f'{len(pages)} pages; medians, a second':<34} {'soie':>7} {'baseline':>9}  ratio")
    for name, rounds in results.items():
        ours, theirs, ratios = zip(*rounds, strict=True)
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"{name:<34} {median(ours):7.1f} {median(theirs):9.3g}  {median(ratios):.1f}x ({spread})")


if __name__ == "__main__":
    main()
