"""`soie label`: training sentences for a student, from passages and teachers."""

import random
from argparse import ArgumentParser, Namespace
from pathlib import Path

from soie.records import SoieError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("passages", nargs="+", type=Path, metavar="FILE", help='{"text"} a line; may be gzipped')
    parser.add_argument("--model", action="append", required=True, help="a teacher's folder; several are averaged")
    parser.add_argument("--output", type=Path, required=True, metavar="FILE.jsonl")
    parser.add_argument("--min-confidence", type=float, default=0.3, metavar="C", help="default: 0.3")
    parser.add_argument(
        "--exclude", action="append", default=[], type=Path, metavar="FILE", help="leave out this file's sentences"
    )
    parser.add_argument("--sentences", type=int, metavar="N", help="label a fixed random sample of at most this many")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes; several keep a GPU busy")


def main(args: Namespace) -> None:
    from crawl.sentences import split_sentences
    from soie.corpora.facts import read_passages
    from soie.corpora.held_out import sentence_key
    from soie.training.teachers import label

    if args.workers < 1 or (args.sentences is not None and args.sentences < 1) or not 0 <= args.min_confidence <= 1:
        raise SoieError("--workers and --sentences must be at least 1, and --min-confidence between 0 and 1")
    if args.output.exists():
        raise SoieError(f"{args.output} exists: delete it, or choose another --output")
    passages = (passage for file in args.passages for passage in read_passages(file))
    sentences = {sentence_key(s.text): s.text for passage in passages for s in split_sentences(passage, None)}
    for text in (text for file in args.exclude for text in read_passages(file)):
        sentences.pop(sentence_key(text), None)
    if not sentences:
        raise SoieError("the files hold no sentence to label")
    chosen = list(sentences.values())
    if args.sentences:
        random.Random(0).shuffle(chosen)
    label(args.model, chosen[: args.sentences], args.output, args.min_confidence, args.workers)
