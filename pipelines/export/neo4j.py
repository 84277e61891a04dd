"""CSV files for Neo4j's LOAD CSV, and the script that loads them. No text of a page is ever in the script."""

import csv
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template
from types import SimpleNamespace

from pipelines.export.graph import Changes, Edge, Graph, Node
from soie.records import Status

MAX_CITATIONS = 20
"""An edge carries its surest statements; the evidence table has them all."""
_SCHEMA = "CREATE CONSTRAINT soie_key IF NOT EXISTS FOR (n:Soie) REQUIRE n.key IS UNIQUE;\nCALL db.awaitIndexes();\n"
_FIELDS = (
    *("property", "fact_id", "kind", "predicate", "status", "object_date", "object_number", "object_unit"),
    *("confidence", "evidence_count", "source_count"),
)
"""In the order in which `cypher/add_facts.cypher` reads them."""
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def whole(graph: Graph) -> dict[str, Iterable[str]]:
    return _files(graph.edges(), graph.names, "remove_all")


def update(changes: Changes) -> dict[str, Iterable[str]]:
    stale = _csv(["fact_id"], ([fact_id] for fact_id in changes.stale))
    return {"soie-stale.csv": stale} | _files(changes.edges, changes.names, "remove_stale")


def _files(edges: Iterable[Edge], names: dict[Node, str], removal: str) -> dict[str, Iterable[str]]:
    """By name. They must be written in this order: the facts fill `names` and `groups`."""
    groups: dict[str, int] = {}
    header = ["group", "start", "end", *_FIELDS, "urls", "sentences"]
    return {
        "soie-facts.csv": _csv(header, (_fact(edge, groups) for edge in edges)),
        "soie-nodes.csv": _csv(["key", "name", "id"], _nodes(names)),
        "load.cypher": _script(removal, groups),
    }


def _script(removal: str, groups: dict[str, int]) -> Iterator[str]:
    """One pass over the facts for each type, since Neo4j 5.26.0 gets a type that is taken from the row wrong."""
    yield from (_SCHEMA, _cypher(removal), _cypher("add_nodes"))
    for pattern, group in groups.items():
        yield Template(_cypher("add_facts")).substitute(group=group, pattern=pattern)
    yield _cypher("remove_orphans")


def _cypher(name: str) -> str:
    return "\n" + (files(__package__) / "cypher" / f"{name}.cypher").read_text("utf-8")


def _fact(edge: Edge, groups: dict[str, int]) -> list[object]:
    assert edge.end, "a graph for Neo4j has no literals"
    group = groups.setdefault(_pattern(edge), len(groups))
    cited = map("\n".join, zip(*edge.citations[:MAX_CITATIONS], strict=True))
    return [group, _key(edge.start), _key(edge.end), *(getattr(edge, name) for name in _FIELDS), *cited]


def _pattern(edge: Edge) -> str:
    """Open predicates are too many to be relationship types, so the type is the user's property or else the kind."""
    if edge.status != Status.ASSERTED:
        return "(s)<-[:SUBJECT]-(f:Soie:Claim {key: 'claim:' + fact.fact_id})-[:OBJECT]->(o)"
    name = (edge.property or edge.kind.upper()).replace("\\", "_").replace("`", "``")
    return f"(s)-[f:`{name}`]->(o)"


def _nodes(names: dict[Node, str]) -> Iterator[list[object]]:
    for node, name in names.items():
        yield [_key(node), name, node.key if node.listed else None]


def _key(node: Node) -> str:
    return f"{'subject' if node.listed else 'phrase'}:{node.key}"


def _csv(header: list[str], rows: Iterable[list[object]]) -> Iterator[str]:
    line = csv.writer(SimpleNamespace(write=str)).writerow  # It returns what `write` does.
    yield line(header)
    for row in rows:
        yield line([_escaped(cell) if isinstance(cell, str) else cell for cell in row])


def _escaped(text: str) -> str:
    """`cypher/add_nodes.cypher` says why, and undoes it."""
    return ("␛_" if _FORMULA.match(text) else "") + text.replace("␛", "␛e").replace("\\", "␛b")
