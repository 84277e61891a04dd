"""`soie evaluate`: exact-match F1, by language and kind."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from soie.records import SoieError


def add_arguments(parser: ArgumentParser) -> None:
    system = parser.add_mutually_exclusive_group()
    system.add_argument("--model", default="detie", help="detie (the default), use, or a model's folder")
    system.add_argument(
        "--predictions",
        type=Path,
        metavar="FILE",
        help="facts for the same sentences, as `extract --input` writes them",
    )
    parser.add_argument("--benchmark", choices=["facts"], default="facts", help="facts: DIR/facts/dev.jsonl")
    parser.add_argument("--data", type=Path, default=Path("data"), metavar="DIR", help="default: data")
    parser.add_argument(
        "--by-subject", action="store_true", help="give the model each subject and score the rest; USE always works so"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def main(args: Namespace) -> None:
    import soie
    from soie.checkpoint import verify
    from soie.corpora.facts import read_examples
    from soie.scoring.evaluation import open_outcomes, subject_outcomes, summarise
    from soie.scoring.exact import compare

    if args.predictions and args.by_subject:
        raise SoieError("--by-subject needs a --model")
    gold = read_examples(args.data / "facts" / "dev.jsonl", args.data)
    if args.predictions:
        predicted = {example.text: example.facts for example in read_examples(args.predictions, args.data)}
        if not any(example.text in predicted for example in gold):
            raise SoieError(f"{args.predictions} has none of the benchmark's sentences")
        summary = summarise([o for example in gold for o in compare(example, predicted.get(example.text, ()))], 0)
    else:
        extractor = soie.load(args.model, 0)
        outcomes = subject_outcomes if args.by_subject or extractor.needs_subject else open_outcomes
        summary = summarise(outcomes(extractor, gold), verify(args.model).threshold)
    print(json.dumps(summary, indent=2) if args.json else _table(summary))


def _table(summary: dict[str, Any]) -> str:
    def line(name: str, group: dict[str, Any]) -> str:
        best, default = group["best"], group["default"]
        return (
            f"{name:<12}{group['gold']:>6}{best['f1']:>9.1f}{best['threshold']:>11.2f}"
            f"{default['f1']:>12.1f}{default['precision']:>11.1f}{default['recall']:>8.1f}"
        )

    status = summary["not_asserted"]
    return "\n".join(
        [
            f"{'':<12}{'gold':>6}{'best F1':>9}{'threshold':>11}{'default F1':>12}{'precision':>11}{'recall':>8}",
            *(line(name, group) for name, group in {"all": summary["all"], **summary["language"]}.items()),
            "",
            *(line(name, group) for name, group in summary["kind"].items() if group["gold"]),
            "",
            f"Precision and recall are at the default threshold, {summary['all']['default']['threshold']:.2f}.",
            f"Of {status['matched']} matched facts of another status, {status['given_as_asserted']} were asserted.",
        ]
    )
