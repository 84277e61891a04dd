"""The facts as nodes and edges, whole or as what changed since the run before."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.export.properties import Properties
from pipelines.facts.claims import normalise
from pipelines.linking.lexicon import lexicon_for
from pipelines.report.lookup import subject_names
from pipelines.store import Snapshot, Table, files
from pipelines.store.parquet import tuples
from pipelines.store.schemas import Change
from pipelines.store.snapshot import read_commit
from soie.records import Kind

LITERAL_KINDS = (Kind.DESCRIPTION, Kind.SYNONYM, Kind.BORN, Kind.DIED)


class Node(NamedTuple):
    """A listed subject under the user's id, or any other phrase under its normal form."""

    listed: bool
    key: str


class Citation(NamedTuple):
    url: str
    sentence: str


class Edge(NamedTuple):
    fact_id: str
    subject: str
    kind: str
    predicate: str
    object: str
    status: str
    object_date: str | None
    object_number: float | None
    object_unit: str | None
    confidence: float
    evidence_count: int
    source_count: int
    property: str | None
    start: Node
    end: Node | None
    citations: tuple[Citation, ...]


_COLUMNS = list(Edge._fields[: Edge._fields.index("property")])


@dataclass
class Graph:
    """`names` is filled as the edges are read. An unresolved fact is no edge.

    With `literals`, an unlisted object that is a value, a description or another name is no node either.
    """

    snapshot: Snapshot
    properties: Properties | None = None
    literals: bool = False
    names: dict[Node, str] = field(default_factory=dict)

    def edges(self) -> Iterator[Edge]:
        resolved = ~pc.field("unresolved")
        facts = self.snapshot.read(Table.FACTS, [*_COLUMNS, "subject_id", "object_id"], resolved)
        facts = (self.properties or Properties({})).apply(facts).sort_by("fact_id")
        evidence = self.snapshot.read(Table.EVIDENCE, ["fact_id", "url", "sentence", "confidence"], resolved)
        evidence = evidence.filter(pc.is_in(evidence["fact_id"], facts["fact_id"].combine_chunks()))
        order = [
            ("fact_id", "ascending"),
            ("confidence", "descending"),
            ("url", "ascending"),
            ("sentence", "ascending"),
        ]
        citations = map(Citation._make, tuples(evidence.sort_by(order), list(Citation._fields)))
        languages = dict(tuples(self.snapshot.read(Table.DOCUMENTS, ["url", "language"]), ["url", "language"]))
        ids = pc.unique(pa.chunked_array(facts["subject_id"].chunks + facts["object_id"].chunks, pa.string()))
        listed = subject_names(self.snapshot, ids.drop_null().to_pylist())
        for *row, subject_id, object_id in tuples(facts, [*_COLUMNS, "property", "subject_id", "object_id"]):
            _, subject, kind, _, obj, _, date, number, _, _, statements, *_ = row
            cited = tuple(dict.fromkeys(islice(citations, statements)))
            language = languages.get(cited[0].url)
            start = self._node(subject_id, subject, language, listed)
            is_literal = self.literals and object_id is None and (date or number is not None or kind in LITERAL_KINDS)
            end = None if is_literal else self._node(object_id, date or obj, language, listed)
            yield Edge._make((*row, start, end, cited))

    def _node(self, subject_id: str | None, text: str, language: str | None, listed: dict[str, str]) -> Node:
        """A phrase is named by its shortest wording."""
        if subject_id is not None:
            node, text = Node(True, subject_id), listed.get(subject_id, text)
        else:
            node = Node(False, normalise(text, lexicon_for(text, language)))
        known = self.names.setdefault(node, text)
        if (len(text), text) < (len(known), known):
            self.names[node] = text
        return node


@dataclass(frozen=True)
class Changes:
    """Remove the edges in `stale`, write `names` and `edges`, then remove the nodes that no edge touches."""

    stale: list[str]
    edges: list[Edge]
    names: dict[Node, str]


def changes(graph: Graph) -> Changes:
    """An edge whose support or wording moved is written again. With no snapshot to compare, every edge is."""
    before: dict[str, int] = {}
    old_names: dict[Node, str] = {}
    if previous := _previous(graph.snapshot):
        old = Graph(previous, graph.properties, graph.literals, old_names)
        before = {edge.fact_id: hash(edge) for edge in old.edges()}
    edges = [edge for edge in graph.edges() if before.pop(edge.fact_id, None) != hash(edge)]
    retracted = graph.snapshot.read(Table.CHANGES, ["fact_id"], pc.field("change") == Change.RETRACTED.value)
    stale = {*before, *retracted["fact_id"].to_pylist(), *(edge.fact_id for edge in edges)}
    touched = {node for edge in edges for node in (edge.start, edge.end)}
    names = {node: name for node, name in graph.names.items() if node in touched or old_names.get(node) != name}
    return Changes(sorted(stale), edges, names)


def _previous(snapshot: Snapshot) -> Snapshot | None:
    """The snapshot that the user's graph was last loaded from. After `soie forget` that is not known."""
    if snapshot.commit.run == 1 or snapshot.commit.command != "run":
        return None
    commit = read_commit(snapshot.root, snapshot.commit.run - 1)
    is_kept = commit.command == "run" and files.names(f"{snapshot.root}/{commit.folder}")
    return Snapshot(snapshot.root, commit) if is_kept else None
