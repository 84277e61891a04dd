"""`soie export`: a table, or the facts as a graph."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from soie.records import SoieError

if TYPE_CHECKING:
    from pipelines.export.properties import Properties
    from pipelines.store import Snapshot

TABLE_FORMATS = ("jsonl", "csv", "parquet")
GRAPH_FORMATS = ("neo4j", "nquads")
TABLES = ("facts", "evidence", "documents", "changes", "subjects")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="DIR", help="the --output folder of a run")
    parser.add_argument("--format", required=True, type=str.lower, choices=TABLE_FORMATS + GRAPH_FORMATS)
    parser.add_argument("--table", type=str.lower, choices=TABLES, help="for jsonl, csv and parquet (default: facts)")
    parser.add_argument(
        "--to",
        metavar="PATH",
        help="a file, a folder, or - for standard output (default: - for jsonl and csv, TABLE.parquet for parquet)",
    )
    parser.add_argument("--changes", action="store_true", help="for neo4j and nquads: what the last run changed")
    parser.add_argument("--properties", metavar="FILE", help="a table with the columns predicate and property")
    parser.add_argument("--only-mapped", action="store_true", help="leave out the facts that --properties does not map")


def main(args: argparse.Namespace) -> None:
    _check(args)
    from pipelines.export.properties import Properties
    from pipelines.store import open_snapshot

    snapshot = open_snapshot(args.output)
    properties = Properties.read(args.properties, args.only_mapped) if args.properties else None
    (_export_table if args.format in TABLE_FORMATS else _export_graph)(args, snapshot, properties)


def _check(args: argparse.Namespace) -> None:
    if args.only_mapped and not args.properties:
        raise SoieError("--only-mapped needs --properties FILE")
    if args.properties and args.table in ("documents", "subjects"):
        raise SoieError(f"--properties does not apply to the {args.table} table, which has no predicates")
    if args.format in TABLE_FORMATS and args.changes:
        raise SoieError(f"--changes is for neo4j and nquads: with {args.format}, use --table changes")
    if args.format in GRAPH_FORMATS and args.table:
        raise SoieError(f"--table is for jsonl, csv and parquet: {args.format} always holds the facts")
    if args.format in GRAPH_FORMATS and not args.to:
        raise SoieError(f"--format {args.format} needs --to PATH")
    if (args.format == "neo4j" or args.changes) and (args.to == "-" or Path(args.to).is_file()):
        raise SoieError("this export is several files: give --to a folder")


def _export_table(args: argparse.Namespace, snapshot: "Snapshot", properties: "Properties | None") -> None:
    from pipelines.export.tables import WRITERS, read_table
    from pipelines.export.target import STANDARD_OUTPUT, create, file_path
    from pipelines.store import Table

    table = Table(args.table or Table.FACTS)
    to = args.to or ("./" if args.format == "parquet" else STANDARD_OUTPUT)
    with create(file_path(to, f"{table}.{args.format}")) as file:
        WRITERS[args.format](read_table(snapshot, table, properties), file)


def _export_graph(args: argparse.Namespace, snapshot: "Snapshot", properties: "Properties | None") -> None:
    from pipelines.export import neo4j, rdf
    from pipelines.export.graph import Graph, changes
    from pipelines.export.target import file_path

    graph = Graph(snapshot, properties, literals=args.format == "nquads")
    if args.format == "nquads" and not args.changes:
        _write(file_path(args.to, "graph.nq"), rdf.additions(graph.edges(), graph.names))
        return
    if args.format == "nquads":
        texts = rdf.update(changes(graph))
    else:
        texts = neo4j.update(changes(graph)) if args.changes else neo4j.whole(graph)
    for name, pieces in texts.items():
        _write(file_path(f"{args.to}/", name), pieces)


def _write(path: str, pieces: Iterable[str]) -> None:
    from pipelines.export.target import create

    with create(path) as file:
        file.writelines(piece.encode() for piece in pieces)
