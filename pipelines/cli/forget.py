"""`soie forget`: remove a URL, a host or a subject from an output and from later runs, or undo that."""

from argparse import ArgumentParser, Namespace

from pipelines.cli import one_line
from soie.records import SoieError


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Older snapshots are deleted. With nothing to forget, the command lists what is forgotten."
    parser.add_argument("output", metavar="DIR", help="the --output folder of `soie run`")
    parser.add_argument("--url", action="append", default=[], metavar="U", help="a page's URL, or a file's path")
    parser.add_argument("--host", action="append", default=[], metavar="H", help="a host, with its subdomains")
    parser.add_argument("--subject", action="append", default=[], metavar="S", help="a subject's id, name or alias")
    parser.add_argument("--undo", action="store_true", help="let the next run take these in again")


def main(args: Namespace) -> None:
    from pipelines.store import open_snapshot

    before = open_snapshot(args.output)
    if not (args.url or args.host or args.subject):
        if args.undo:
            raise SoieError("give the --url, --host or --subject to undo")
        forgotten = before.commit.forgotten
        lines = [f"url {url}" for url in forgotten.urls] + [f"host {host}" for host in forgotten.hosts]
        lines += [f"subject {subject.names[0]}" for subject in forgotten.subjects]
        print("\n".join(map(one_line, lines)) or "Nothing is forgotten.")
        return

    from pipelines.erasing import forget, undo

    if args.undo:
        undo(before, args.url, args.host, args.subject)
        print("Undone. The next run takes them in again.")
        return
    after = forget(before, args.url, args.host, args.subject)
    pages, evidence, facts = (before.rows(table) - after.rows(table) for table in ("documents", "evidence", "facts"))
    print(f"Removed from the tables: documents {pages:,}, evidence {evidence:,}, facts {facts:,}.")
    print("No older snapshot holds them, and later runs leave them out until `soie forget --undo`.")
