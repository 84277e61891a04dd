"""`soie why`: the stage at which a page, or a subject's facts on it, were lost."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="DIR", help="the --output folder of a run")
    parser.add_argument("--subject", required=True, metavar="S", help="an id, a name or an alias")
    parser.add_argument("--url", required=True, metavar="U", help="the page's URL, or the path of a local file")


def main(args: argparse.Namespace) -> None:
    from pipelines.report.terminal import trace_lines
    from pipelines.report.why import trace
    from pipelines.store import open_snapshot
    from soie.records import SoieError

    if not args.subject.strip():
        raise SoieError("--subject is empty")
    for line in trace_lines(trace(open_snapshot(args.output), args.subject.strip(), args.url)):
        print(line)
