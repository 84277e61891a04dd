"""`soie extract`: the facts of some text, with no pipeline."""

import gzip
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from typing import IO, TYPE_CHECKING, Any

import soie
from pipelines.cli import one_line
from soie.records import Query, SoieError, Status

if TYPE_CHECKING:
    from soie.extractor import Extractor

WINDOW = 4096
"""Lines read at a time. The more there are, the better they sort into batches."""
MAX_LINE_BYTES = 16 << 20


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", help="a sentence or a paragraph; its facts are printed as a table")
    source.add_argument(
        "--input", metavar="FILE.jsonl", help='{"text", "subject"?} a line, or - for stdin; JSONL goes to stdout'
    )
    parser.add_argument("--subject", action="append", metavar="NAME", help="keep only the facts of this subject")
    parser.add_argument("--model", help="detie, use or a folder (default: use for a subject, detie without one)")
    parser.add_argument("--min-confidence", type=float, metavar="C", help="0 to 1; default: the model's own threshold")


def main(args: Namespace) -> None:
    from soie.checkpoint import default_model

    load = cache(lambda model: soie.load(model, args.min_confidence))

    def model_for(has_subject: bool) -> "Extractor":
        return load(args.model or default_model(has_subject))

    if args.text is not None:
        _print_table(model_for(bool(args.subject)), args.text, args.subject)
        return
    opener: Any = gzip.open if args.input.endswith(".gz") else open
    with nullcontext(sys.stdin.buffer) if args.input == "-" else opener(args.input, "rb") as file:
        if args.model:
            load(args.model)  # A bad one is refused before any line is read.
        for rows in _windows(file, args.input):
            _print_rows(model_for, rows, args.subject)


def _print_table(extractor: "Extractor", text: str, subjects: list[str] | None) -> None:
    from rich.console import Console
    from rich.table import Table

    from crawl.sentences import split_sentences, unwrap
    from soie.subjects import occurrences
    from soie.wording import phrase, predicate_phrase

    text = unwrap(text)
    names = occurrences(text, subjects or ())
    if subjects and not names:
        raise SoieError(f"the text does not contain {' or '.join(map(repr, subjects))}")
    table = Table("subject", "predicate", "object", "status", "confidence", box=None, pad_edge=False)
    for extraction in extractor.extract([sentence.text for sentence in split_sentences(text, None)], subjects):
        sentence = extraction.text
        if extraction.failure:
            print(f"{extraction.failure}: {one_line(sentence[:60])}…", file=sys.stderr)
        for fact in extraction.facts:
            predicate = predicate_phrase(sentence, fact) or f"({fact.kind})"
            parts = phrase(sentence, fact.subject) or "(unsaid)", predicate, phrase(sentence, fact.object)
            style = "" if fact.status is Status.ASSERTED else "yellow"
            table.add_row(*map(one_line, parts), fact.status, f"{fact.confidence:.2f}", style=style)
    Console(markup=False, emoji=False, highlight=False).print(table if table.rows else "No facts.")


def _print_rows(
    model_for: Callable[[bool], "Extractor"], rows: list[dict[str, Any]], subjects: list[str] | None
) -> None:
    from soie.subjects import occurrences

    def query(row: dict[str, Any]) -> Query:
        names = [row["subject"]] if row.get("subject") else subjects
        return Query(row["text"], occurrences(row["text"], names) if names else None)

    queries = list(map(query, rows))
    if absent := [r["subject"] for r, q in zip(rows, queries, strict=True) if r.get("subject") and not q.subjects]:
        note = (
            f"{len(absent):,} of {len(rows):,} lines have no facts, since their subject is not in the text as written"
        )
        print(f"soie extract: {note}; the first is {one_line(absent[0][:60])!r}", file=sys.stderr)
    answers = {
        named: iter(model_for(named).answer([query for query in queries if (query.subjects is not None) == named]))
        for named in {query.subjects is not None for query in queries}
    }
    for row, asked in zip(rows, queries, strict=True):
        extraction = next(answers[asked.subjects is not None])
        row["facts"] = [fact.to_json() for fact in extraction.facts]
        if extraction.failure:
            row["failure"] = extraction.failure
        sys.stdout.buffer.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="backslashreplace"))
    sys.stdout.flush()


def _windows(file: IO[bytes], name: str) -> Iterator[list[dict[str, Any]]]:
    """The rows before a bad line are still given, so that its error loses nothing."""
    rows: list[dict[str, Any]] = []
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
        try:
            rows += [_row(line)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            yield rows
            raise SoieError(f"{name}, line {number}: {error}") from error
        if len(rows) == WINDOW:
            yield rows
            rows = []
    yield rows


def _row(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"longer than {MAX_LINE_BYTES >> 20} MiB")
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"not one JSON object in UTF-8 ({getattr(error, 'msg', error)})") from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise ValueError('not an object with a string in "text"')
    if not isinstance(row.get("subject"), str | None):
        raise ValueError('"subject" is not a string')
    return row
