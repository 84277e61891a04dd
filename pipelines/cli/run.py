"""`soie run`: from inputs to a published snapshot."""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from pipelines.cli import one_line

if TYPE_CHECKING:
    from pipelines.store import Commit, Snapshot

EXPLAINED = ("blocked_address", "limit_reached", "no_results", "truncated")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Any other option is Beam's. Exit status: 0 published, 1 failed, 2 bad option, 3 lost a race."
    parser.set_defaults(unknown=[])
    add = parser.add_argument
    add("--subjects", metavar="FILE", help="one name a line, or a table; without it, every fact is kept")
    add(
        "--input",
        action="extend",
        nargs="+",
        metavar="X",
        help="a URL, URL list, sitemap, feed, archive, HTML, text or JSONL; a file, folder or glob; may be repeated",
    )
    add("--output", metavar="DIR", help="the folder for the tables; a later run updates it")
    add("--search", metavar="wikipedia|URL", help="find each subject's pages on Wikipedia, a MediaWiki or a SearXNG")
    add("--model", metavar="M", help="detie, use or a model's folder (default: use with --subjects, detie without)")
    add("--min-confidence", type=float, metavar="C", help="0 to 1; default: the model's own threshold")
    add("--config", metavar="FILE.toml", help="these options and the crawl's limits; an option replaces its key")
    add("--allow-host", action="append", metavar="H", help="fetch from this private or loopback host; may be repeated")
    add("--delay", type=float, metavar="SECONDS", help="between two requests to one host (default: 1)")
    add("--keep-snapshots", type=int, metavar="N", help="older ones are removed (default: 3)")
    add("--summary", metavar="FILE.json", help="write how the run went here, whether it published or failed")
    add("--accelerator", metavar="HINT", help="the GPU that a cluster is to give the model's stage")
    add("--runner", metavar="R", help="a Beam runner (default: DirectRunner, in this process)")


def main(args: Namespace) -> None:
    from pipelines.config import load_config
    from pipelines.launch import run
    from soie.loading import usable_cores

    config = load_config(args.config, vars(args))
    _record(config.summary, status="running")
    try:
        snapshot = run(config, args.unknown, usable_cores())
    except BaseException as error:
        _record(config.summary, status="failed", error=one_line(error) or type(error).__name__)
        raise
    if snapshot is None:
        _record(config.summary, status="submitted")
        print(f"Submitted. The job will publish to {one_line(config.output)}")
        return
    commit = snapshot.commit
    _record(config.summary, status="published", run=commit.run, folder=commit.folder, **_summary(commit))
    print(describe(snapshot))


def describe(snapshot: "Snapshot") -> str:
    commit, summary = snapshot.commit, snapshot.commit.summary
    seconds = ((commit.committed_at or commit.started_at) - commit.started_at).total_seconds()
    lines = {
        "funnel": " > ".join(_counted(summary.funnel)),
        "read": _some(summary.counts, "pages_", "new", "changed", "unchanged", "gone", "failed") or "no page",
        "inferred": f"{summary.counts['pages_inferred']:,} pages, {summary.counts['sentences_inferred']:,} sentences",
        "changes": _some(summary.counts, "facts_", "added", "retracted") or "none",
    }
    rows = [f"  {label:<9} {line}" for label, line in lines.items()]
    rows += [f"  {'dropped':<9} {group}: {', '.join(_counted(found))}" for group, found in summary.dropped.items()]
    rows += [f"  {'note':<9} {note}" for note in _notes(snapshot)]
    return "\n".join([f"Published run {commit.run} to {one_line(snapshot.root)} in {seconds:.1f} s", *rows])


def _notes(snapshot: "Snapshot") -> list[str]:
    """One page for each of this run's reasons that the user can do something about."""
    import pyarrow.compute as pc

    notes = []
    for reason in (reason for reason in snapshot.commit.summary.dropped.get("pages", {}) if reason in EXPLAINED):
        rows = snapshot.read("documents", ["url", "detail"], pc.field("reason") == reason)[:1].to_pylist()
        notes += [one_line(f"{row['url']}: {row['detail'] or reason}") for row in rows]
    return notes


def _counted(counts: dict[str, int]) -> list[str]:
    return [f"{count:,} {name.replace('with_text', 'with text')}" for name, count in counts.items()]


def _some(counts: dict[str, int], prefix: str, *names: str) -> str:
    return ", ".join(_counted({name: counts[prefix + name] for name in names if counts[prefix + name]}))


def _summary(commit: "Commit") -> dict[str, Any]:
    return {"funnel": commit.summary.funnel, "counts": commit.summary.counts, "dropped": commit.summary.dropped}


def _record(path: str | None, **fields: Any) -> None:
    from pipelines.store import files

    if path:
        files.write(files.absolute(path), f"{json.dumps(fields, indent=2)}\n".encode())
