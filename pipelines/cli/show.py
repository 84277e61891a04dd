"""`soie show`: facts by subject, each with a sentence that states it and its page."""

import argparse

from soie.records import SoieError

DEFAULT_LIMIT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="DIR", help="the --output folder of a run")
    parser.add_argument("subject", metavar="SUBJECT", nargs="?", help="only this subject: an id, a name or an alias")
    parser.add_argument(
        "--limit", type=int, default=DEFAULT_LIMIT, metavar="N", help="facts to print, 0 for all (default: %(default)s)"
    )


def main(args: argparse.Namespace) -> None:
    from pipelines.report.listing import list_facts
    from pipelines.report.terminal import listing_lines
    from pipelines.store import open_snapshot

    if args.limit < 0:
        raise SoieError("--limit must be 0, for all facts, or more")
    listing = list_facts(open_snapshot(args.output), args.subject, args.limit)
    if not listing.facts:
        print("No facts. `soie why DIR --subject S --url U` names the stage at which they were lost.")
        return
    for line in listing_lines(listing):
        print(line)
