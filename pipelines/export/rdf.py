"""N-Quads. An asserted fact is one edge in a graph named after it; the default graph describes every fact."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote

import msgspec

from pipelines.export.graph import Changes, Edge, Node
from pipelines.facts.claims import normalise
from pipelines.linking.lexicon import load_lexicon
from soie.records import Kind, Status

NS = "urn:soie:"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
XSD = "http://www.w3.org/2001/XMLSchema#"
PROV = "http://www.w3.org/ns/prov#"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
BATCH = 1000
_DATE_TYPES = {4: "gYear", 7: "gYearMonth", 10: "date"}
_UNSAFE = re.compile(r"[^A-Za-z0-9._~!$&'()*+,;=:@/?%-]+|%(?![0-9A-Fa-f]{2})")
_IRI = re.compile(r"(https?://(?:[A-Za-z0-9.-]+|\[[0-9a-fA-F:]+\])(?::\d+)?(?=[/?#]|$)|file://(?=/)|urn:)(.*)", re.S)


def additions(edges: Iterable[Edge], names: dict[Node, str]) -> Iterator[str]:
    for edge in edges:
        yield "".join(_fact(edge))
    yield from (f"{node} {LABEL} {_text(name)} .\n" for node, name in _labels(names).items())


def _labels(names: dict[Node, str]) -> dict[str, str]:
    """A subject whose id is an IRI belongs to the user's own graph, whose labels are never written or removed."""
    return {iri: name for node, name in names.items() if (iri := _node(node)).startswith(f"<{NS}")}


def update(changes: Changes) -> dict[str, Iterable[str]]:
    """Files by name."""
    return {"remove.ru": _removals(changes), "add.nq": additions(changes.edges, changes.names)}


def _removals(changes: Changes) -> Iterator[str]:
    """A SPARQL update to run before the additions are loaded."""
    for start in range(0, len(changes.stale), BATCH):
        facts = [f"<{NS}fact:{fact_id}>" for fact_id in changes.stale[start : start + BATCH]]
        chosen = f"VALUES ?fact {{ {' '.join(facts)} }}"
        yield f"DELETE {{ ?e ?p ?o }} WHERE {{ {chosen} ?fact <{NS}evidence> ?e . ?e ?p ?o }} ;\n"
        yield f"DELETE {{ ?fact ?p ?o }} WHERE {{ {chosen} ?fact ?p ?o }} ;\n"
        yield from (f"DROP SILENT GRAPH {fact} ;\n" for fact in facts)
    named = list(_labels(changes.names))
    for start in range(0, len(named), BATCH):
        chosen = f"VALUES ?node {{ {' '.join(named[start : start + BATCH])} }}"
        yield f"DELETE {{ ?node {LABEL} ?name }} WHERE {{ {chosen} ?node {LABEL} ?name }} ;\n"
    unused = f"STRSTARTS(STR(?node), '{NS}') && NOT EXISTS {{ ?fact <{RDF}subject>|<{RDF}object> ?node }}"
    yield f"DELETE {{ ?node {LABEL} ?name }} WHERE {{ ?node {LABEL} ?name FILTER ({unused}) }}\n"


def _fact(edge: Edge) -> Iterator[str]:
    fact = f"<{NS}fact:{edge.fact_id}>"
    subject, predicate, obj = _node(edge.start), _predicate(edge.property, edge.kind, edge.predicate), _object(edge)
    if edge.status == Status.ASSERTED:
        yield f"{subject} {predicate} {obj} {fact} .\n"
    yield (
        f"{fact} <{RDF}type> <{RDF}Statement> .\n"
        f"{fact} <{RDF}subject> {subject} .\n"
        f"{fact} <{RDF}predicate> {predicate} .\n"
        f"{fact} <{RDF}object> {obj} .\n"
        f'{fact} <{NS}kind> "{edge.kind}" .\n'
        f'{fact} <{NS}status> "{edge.status}" .\n'
        f"{fact} <{NS}subjectText> {_text(edge.subject)} .\n"
        f"{fact} <{NS}objectText> {_text(edge.object)} .\n"
        f'{fact} <{NS}confidence> "{edge.confidence!r}"^^<{XSD}double> .\n'
        f'{fact} <{NS}evidenceCount> "{edge.evidence_count}"^^<{XSD}integer> .\n'
        f'{fact} <{NS}sourceCount> "{edge.source_count}"^^<{XSD}integer> .\n'
    )
    if edge.predicate:
        yield f"{fact} <{NS}predicateText> {_text(edge.predicate)} .\n"
    if edge.object_number is not None:
        yield f'{fact} <{NS}number> "{edge.object_number!r}"^^<{XSD}double> .\n'
    if edge.object_unit:
        yield f"{fact} <{NS}unit> {_text(edge.object_unit)} .\n"
    for number, (url, sentence) in enumerate(edge.citations, 1):
        evidence = f"<{NS}evidence:{edge.fact_id}:{number}>"
        yield (
            f"{fact} <{NS}evidence> {evidence} .\n"
            f"{evidence} <{PROV}wasQuotedFrom> {_iri(url, 'document')} .\n"
            f"{evidence} <{PROV}value> {_text(sentence)} .\n"
        )


def _object(edge: Edge) -> str:
    """A quantity with a unit stays text on the edge, since the bare number would say less than the page."""
    if edge.end:
        return _node(edge.end)
    if edge.object_date:
        return f'"{edge.object_date}"^^<{XSD}{_DATE_TYPES[len(edge.object_date)]}>'
    if edge.object_number is not None and not edge.object_unit:
        return f'"{edge.object_number!r}"^^<{XSD}double>'
    return _text(edge.object)


@lru_cache(maxsize=1 << 16)
def _predicate(name: str | None, kind: str, predicate: str) -> str:
    if name:
        return _iri(name, "property")
    words = quote(normalise(predicate, load_lexicon("en")), safe="")
    return f"<{NS}predicate:{words}>" if kind == Kind.RELATION else f"<{NS}{kind}{words and ':'}{words}>"


def _node(node: Node) -> str:
    return _iri(node.key, "subject") if node.listed else f"<{NS}phrase:{quote(node.key, safe='')}>"


@lru_cache(maxsize=1 << 16)
def _iri(name: str, space: str) -> str:
    """A name that is an http, file or urn IRI stays one; any other goes into a namespace of ours."""
    if not (match := _IRI.fullmatch(name)):
        return f"<{NS}{space}:{quote(name, safe='')}>"
    parts = (_UNSAFE.sub(lambda found: quote(found[0], safe=""), part) for part in match[2].split("#", 1))
    return f"<{match[1]}{'#'.join(parts)}>"


def _text(text: str) -> str:
    """Every escape of JSON's is one of N-Quads'."""
    return msgspec.json.encode(text).decode()
