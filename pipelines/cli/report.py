"""`soie report`: an output as one self-contained HTML page."""

import argparse

from pipelines.cli import one_line
from pipelines.report import REPORT_NAME
from soie.records import SoieError

DEFAULT_LIMIT = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="DIR", help="the --output folder of a run")
    parser.add_argument("--to", metavar="PATH", help="a file, a folder, or - (default: DIR/report.html)")
    parser.add_argument(
        "--limit",
        type=int,
        default=DEFAULT_LIMIT,
        metavar="N",
        help="hold only the N best supported facts, 0 for all (default: %(default)s)",
    )


def main(args: argparse.Namespace) -> None:
    from pipelines.export.target import STANDARD_OUTPUT, create, file_path
    from pipelines.report.data import report_data
    from pipelines.report.page import render
    from pipelines.store import open_snapshot

    if args.limit < 0:
        raise SoieError("--limit must be 0, for all facts, or more")
    data = report_data(open_snapshot(args.output), args.limit)
    path = file_path(args.to or f"{args.output}/", REPORT_NAME)
    with create(path) as file:
        file.write(render(data))
    if path != STANDARD_OUTPUT:
        print(f"Wrote {one_line(path)}, with {len(data['facts']):,} of {data['totals']['facts']:,} facts")
