"""Chooses the facts that `soie show` prints. All the work on whole tables stays in Arrow."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.report.lookup import same_text, subject_ids, subject_names
from pipelines.store import Snapshot, Table
from soie.records import SoieError

MIN_FACTS_A_SUBJECT = 5
BY_SUPPORT = [
    ("source_count", "descending"),
    ("evidence_count", "descending"),
    ("confidence", "descending"),
    ("fact_id", "ascending"),
]
_SHOWN = ["subject", "kind", "predicate", "object", "status", "unresolved"]
Row = dict[str, Any]


@dataclass(frozen=True)
class Section:
    """A subject's best facts out of `total`, each with the fields of its surest statement under `evidence`."""

    name: str
    subject_id: str | None
    total: int
    facts: list[Row]


@dataclass(frozen=True)
class Listing:
    sections: list[Section]
    subjects: int
    facts: int


def list_facts(snapshot: Snapshot, subject: str | None, limit: int) -> Listing:
    """At most `limit` facts (0 for all), shared among the subjects that have the most."""
    facts = _headed_facts(snapshot) if subject is None else _facts_about(snapshot, subject)
    counts = pc.value_counts(facts["heading"])
    sizes = pa.table({"heading": counts.field("values"), "total": counts.field("counts")})
    sizes = sizes.append_column("last", pc.equal(sizes["heading"], ""))
    order = [("last", "ascending"), ("total", "descending"), ("heading", "ascending")]
    limit = min(limit or len(facts), len(facts))
    wanted = len(sizes) if limit == len(facts) else max(1, limit // MIN_FACTS_A_SUBJECT)
    largest = sizes.take(pc.select_k_unstable(sizes, wanted, order)) if len(sizes) else sizes
    totals = dict(zip(largest["heading"].to_pylist(), largest["total"].to_pylist(), strict=True))

    ranked = facts.filter(pc.is_in(facts["heading"], largest["heading"].combine_chunks()))
    ranked = ranked.sort_by([("heading", "ascending"), *BY_SUPPORT])
    shares, chosen, start = _shares(totals, limit), {}, 0
    for heading in sorted(totals):
        chosen[heading] = ranked["fact_id"].slice(start, shares[heading]).to_pylist()
        start += totals[heading]
    rows = _with_evidence(snapshot, [fact_id for ids in chosen.values() for fact_id in ids])
    names = subject_names(snapshot, list(totals))
    sections = []
    for heading, total in totals.items():
        shown = [rows[fact_id] for fact_id in chosen[heading]]
        name = names.get(heading) or subject or (heading and shown[0]["subject"])
        sections.append(Section(name, heading if heading in names else None, total, shown))
    return Listing(sections, len(sizes), len(facts))


def _headed_facts(snapshot: Snapshot) -> pa.Table:
    """A fact stands under its listed subject, else its listed object, else its own subject; unresolved, under ""."""
    support = [column for column, _ in BY_SUPPORT]
    if snapshot.commit.recipe.subjects_fingerprint is not None:
        facts = snapshot.read(Table.FACTS, ["subject_id", "object_id", *support])
        return facts.select(support).append_column("heading", pc.coalesce(facts["subject_id"], facts["object_id"], ""))
    facts = snapshot.read(Table.FACTS, ["subject", "unresolved", *support])
    written = pc.utf8_lower(facts["subject"])
    # An unresolved fact stays under its subject where other facts show that the doubt is about its object.
    doubtful = pc.unique(written.filter(facts["unresolved"]))
    sure = written.filter(pc.and_not(pc.is_in(written, doubtful), facts["unresolved"]))
    is_vague = pc.is_in(written, doubtful.filter(pc.invert(pc.is_in(doubtful, pc.unique(sure)))))
    return facts.select(support).append_column("heading", pc.if_else(is_vague, "", written))


def _facts_about(snapshot: Snapshot, subject: str) -> pa.Table:
    ends = {
        key: (pc.field("subject_id") == key) | (pc.field("object_id") == key) for key in subject_ids(snapshot, subject)
    }
    written = same_text(pc.field("subject"), subject) | same_text(pc.field("object"), subject)
    parts = []
    for heading, wanted in (ends or {"": written}).items():
        facts = snapshot.read(Table.FACTS, [column for column, _ in BY_SUPPORT], wanted)
        parts.append(facts.append_column("heading", pa.repeat(heading, len(facts))))
    if not ends and not len(parts[0]):
        raise SoieError(f"{subject!r} is no subject or object in this output: leave it out to see those that are")
    return pa.concat_tables(parts)


def _shares(totals: dict[str, int], limit: int) -> dict[str, int]:
    """Equal shares, with what a small subject leaves going to the larger ones, which come first in `totals`."""
    shares = {}
    for place, heading in enumerate(reversed(totals)):
        shares[heading] = min(totals[heading], limit // (len(totals) - place))
        limit -= shares[heading]
    return shares


def _with_evidence(snapshot: Snapshot, fact_ids: list[str]) -> dict[str, Row]:
    wanted = pc.field("fact_id").isin(pa.array(fact_ids, pa.string()))
    evidence = snapshot.read(Table.EVIDENCE, ["fact_id", "url", "sentence", "link", "confidence"], wanted)
    evidence = evidence.sort_by([("confidence", "descending"), ("url", "ascending"), ("sentence", "ascending")])
    firsts = pc.index_in(pc.unique(evidence["fact_id"]), evidence["fact_id"].combine_chunks())
    surest = {row["fact_id"]: row for row in evidence.take(firsts).to_pylist()}
    facts = snapshot.read(Table.FACTS, [*_SHOWN, *(column for column, _ in BY_SUPPORT)], wanted)
    return {row["fact_id"]: row | {"evidence": surest.get(row["fact_id"])} for row in facts.to_pylist()}
