"""What the HTML report shows, as the compact lists that its script reads."""

from collections import defaultdict
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.facts.claims import normalise
from pipelines.linking.lexicon import load_lexicon
from pipelines.report.labels import predicate_label
from pipelines.report.listing import BY_SUPPORT
from pipelines.store import Snapshot, Table
from pipelines.store.parquet import tuples
from pipelines.store.schemas import Change

MAX_STATEMENTS = 5
"""Shown for a fact."""
MAX_RETRACTED = 10_000
MAX_EMPTY_SUBJECTS = 10_000
_CLAIM = ["subject", "kind", "predicate", "object", "status"]
_RETRACTED = [*_CLAIM, "confidence"]
_SPANS = ["subject_spans", "predicate_spans", "object_spans"]


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


def report_data(snapshot: Snapshot, limit: int) -> dict[str, Any]:
    """The `limit` best supported facts, best first. `assets/model.js` names the columns of each list."""
    commit = snapshot.commit
    facts = snapshot.read(Table.FACTS).sort_by(BY_SUPPORT).slice(0, limit or None)
    changes = snapshot.read(Table.CHANGES, ["change", "fact_id", *_RETRACTED])
    added = changes.filter(pc.field("change") == Change.ADDED.value)["fact_id"].combine_chunks()
    retracted = changes.filter(pc.field("change") == Change.RETRACTED.value).sort_by([(c, "ascending") for c in _CLAIM])
    nodes, sentences, pages = Numbering(), Numbering(), Numbering()
    statements = _statements(snapshot, facts["fact_id"].combine_chunks(), sentences, pages)
    facts = facts.append_column("added", pc.is_in(facts["fact_id"], added))
    rows = _facts(facts, statements, nodes)
    titles = dict(tuples(snapshot.read(Table.DOCUMENTS, ["url", "title"]), ["url", "title"]))
    return {
        "run": commit.run,
        "time": f"{commit.committed_at:%Y-%m-%d %H:%M} UTC",
        "model": commit.recipe.model.rpartition("/")[2],
        "listed": commit.recipe.subjects_fingerprint is not None,
        "funnel": commit.summary.funnel,
        "dropped": commit.summary.dropped,
        "totals": {"facts": snapshot.rows(Table.FACTS), "added": len(added), "retracted": len(retracted)},
        "facts": rows,
        "subjects": _subjects(snapshot, nodes),
        "nodes": len(nodes),
        "sentences": list(sentences),
        "pages": [(url, titles.get(url)) for url in pages],
        "retracted": [
            (subject, predicate_label(kind, predicate), *rest)
            for subject, kind, predicate, *rest in tuples(retracted.slice(0, MAX_RETRACTED), _RETRACTED)
        ],
    }


def _facts(facts: pa.Table, statements: dict[int, list[Any]], nodes: Numbering) -> list[Any]:
    """An end of an unresolved fact is a node only if it is listed, or a subject that resolved facts have too."""
    english = load_lexicon("en")
    resolved = facts.filter(~pc.field("unresolved"))
    names = {normalise(text, english) for text in pc.unique(resolved["subject"]).to_pylist()}

    def node(listed_id: str | None, text: str, unresolved: bool) -> int:
        if listed_id is not None:
            return nodes[True, listed_id]
        key = normalise(text, english)
        return -1 if unresolved and key not in names else nodes[False, key]

    rows = []
    columns = [
        *_CLAIM,
        "subject_id",
        "object_id",
        "unresolved",
        "confidence",
        "source_count",
        "evidence_count",
        "added",
    ]
    for place, row in enumerate(tuples(facts, columns)):
        subject, kind, predicate, obj, status, subject_id, object_id, unresolved, confidence, *support = row
        ends = node(subject_id, subject, unresolved), node(object_id, obj, unresolved)
        label = predicate_label(kind, predicate)
        rows.append((subject, label, obj, status, *ends, unresolved, round(confidence, 3), *support, statements[place]))
    return rows


def _statements(snapshot: Snapshot, fact_ids: pa.Array, sentences: Numbering, pages: Numbering) -> dict[int, list[Any]]:
    """By the fact's place, its surest statements."""
    columns = ["url", "sentence", "link", *_SPANS]
    evidence = snapshot.read(Table.EVIDENCE, ["fact_id", "confidence", *columns])
    evidence = evidence.append_column("place", pc.index_in(evidence["fact_id"], fact_ids))
    order = [("place", "ascending"), ("confidence", "descending"), ("url", "ascending"), ("sentence", "ascending")]
    evidence = evidence.filter(pc.is_valid(evidence["place"])).sort_by(order)
    found: dict[int, list[Any]] = defaultdict(list)
    for place, url, sentence, link, *parts in tuples(evidence, ["place", *columns]):
        if len(found[place]) < MAX_STATEMENTS:
            marks = [(span["start"], span["end"], part) for part, spans in enumerate(parts) for span in spans]
            found[place].append((sentences[sentence], pages[url], int(link == "coreference"), sorted(marks)))
    return found


def _subjects(snapshot: Snapshot, nodes: Numbering) -> list[Any]:
    """The listed subjects that the report's facts touch, and some of the rest."""
    subjects = snapshot.read(Table.SUBJECTS, ["subject_id", "name", "aliases", "mentions", "ambiguous_mentions"])
    used = pc.is_in(subjects["subject_id"], pa.array([key for listed, key in nodes if listed], pa.string()))
    rest = subjects.filter(pc.invert(used)).sort_by([("mentions", "descending"), ("subject_id", "ascending")])
    shown = pa.concat_tables([subjects.filter(used).sort_by("subject_id"), rest.slice(0, MAX_EMPTY_SUBJECTS)])
    return [(nodes[True, row[0]], *row) for row in tuples(shown, shown.column_names)]
