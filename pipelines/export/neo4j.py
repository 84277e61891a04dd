"""A Cypher script for Neo4j 5. It needs no import folder, and running it twice does no harm."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import msgspec

from pipelines.export.graph import Changes, Edge, Graph, Node
from soie.records import Status

BATCH = 500
MAX_CITATIONS = 20
"""An edge carries its surest statements; the evidence table has them all."""
_SCHEMA = "CREATE CONSTRAINT soie_key IF NOT EXISTS FOR (n:Soie) REQUIRE n.key IS UNIQUE;\nCALL db.awaitIndexes();\n"
_ENDS = "MERGE (s:Soie {key: row[0]}) MERGE (o:Soie {key: row[1]})"
_FIELDS = (
    *("fact_id", "kind", "predicate", "status", "object_date", "object_number", "object_unit", "property"),
    *("confidence", "evidence_count", "source_count"),
)
_PROPERTIES = ", ".join(f"{name}: row[{place}]" for place, name in enumerate((*_FIELDS, "urls", "sentences"), 2))
_ORPHANS = "MATCH (n:Soie) WHERE NOT (n)--() CALL { WITH n DELETE n } IN TRANSACTIONS;\n"


def whole(graph: Graph) -> Iterator[str]:
    """Replaces the edges of an earlier load, and leaves everything else in the database alone."""
    yield _SCHEMA
    yield "MATCH (:Soie)-[r]->(:Soie) WHERE r.fact_id IS NOT NULL CALL { WITH r DELETE r } IN TRANSACTIONS;\n"
    yield "MATCH (c:Soie:Claim) CALL { WITH c DETACH DELETE c } IN TRANSACTIONS;\n"
    yield from _additions(graph.edges(), graph.names)


def update(changes: Changes) -> Iterator[str]:
    yield _SCHEMA
    for ids in _batches(changes.stale, 100 * BATCH):
        yield f"WITH {_literal(ids)} AS ids MATCH (:Soie)-[r]->(:Soie) WHERE r.fact_id IN ids DELETE r;\n"
        yield f"UNWIND {_literal(ids)} AS id MATCH (c:Soie {{key: 'claim:' + id}}) DETACH DELETE c;\n"
    yield from _additions(changes.edges, changes.names)


def _additions(edges: Iterable[Edge], names: dict[Node, str]) -> Iterator[str]:
    pending: defaultdict[str, list[Any]] = defaultdict(list)
    for edge in edges:
        assert edge.end, "a graph for Neo4j has no literals"
        clause = _clause(edge)
        cited = zip(*edge.citations[:MAX_CITATIONS], strict=True)
        pending[clause].append([_key(edge.start), _key(edge.end), *(getattr(edge, name) for name in _FIELDS), *cited])
        if len(pending[clause]) == BATCH:
            yield _unwind(pending.pop(clause), clause)
    yield from (_unwind(rows, clause) for clause, rows in pending.items())
    for listed, label in ((True, "n:Subject, n.id = row[2]"), (False, "n:Phrase")):
        rows = ([_key(node), name, node.key][: 2 + listed] for node, name in names.items() if node.listed == listed)
        for batch in _batches(rows, BATCH):
            yield _unwind(batch, f"MATCH (n:Soie {{key: row[0]}}) SET n.name = row[1], {label}")
    yield _ORPHANS


def _clause(edge: Edge) -> str:
    """Open predicates are too many to be relationship types, so the type is the user's property or else the kind."""
    if edge.status == Status.ASSERTED:
        name = (edge.property or edge.kind.upper()).replace("\\", "_").replace("`", "``")
        return f"{_ENDS} CREATE (s)-[:`{name}` {{{_PROPERTIES}}}]->(o)"
    return f"{_ENDS} CREATE (s)<-[:SUBJECT]-(:Soie:Claim {{key: 'claim:' + row[2], {_PROPERTIES}}})-[:OBJECT]->(o)"


def _key(node: Node) -> str:
    return f"{'subject' if node.listed else 'phrase'}:{node.key}"


def _unwind(rows: list[Any], clause: str) -> str:
    return f"UNWIND {_literal(rows)} AS row {clause};\n"


def _literal(values: list[Any]) -> str:
    """A JSON list is a Cypher list."""
    return msgspec.json.encode(values).decode()


def _batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
