import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode, RdfFormat, Store, parse

from crawl.subjects import Subject
from pipelines.cli import main
from pipelines.export import rdf
from pipelines.store import files
from tests.pipelines.labelled import publish
from tests.pipelines.nights import FOUNDED, HOSTILE, NIGHT_ONE, NIGHT_TWO

PREFIXES = {
    "soie": rdf.NS,
    "rdf": rdf.RDF,
    "prov": rdf.PROV,
    "xsd": rdf.XSD,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}


def load(output, path, *options):
    assert main(["export", str(output), "--format", "nquads", "--to", str(path), *map(str, options)]) == 0
    store = Store()
    store.load(path=path, format=RdfFormat.N_QUADS)
    return store


def select(store, query):
    return {tuple(term.value for term in row) for row in store.query(query, prefixes=PREFIXES)}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rdf")
    return load(publish(folder, NIGHT_ONE).root, folder / "graph.nq")


def test_an_edge_leads_to_its_sentence_and_page(store):
    query = """SELECT ?name ?url ?sentence {
        GRAPH ?fact { ?buyer <urn:soie:predicate:bought> <urn:soie:subject:Q1> }
        ?buyer rdfs:label ?name . ?fact soie:evidence [ prov:wasQuotedFrom ?url ; prov:value ?sentence ] }"""
    expected = ("Kestrel Capital", "https://b.example/news?q=a%20b%7Cc", "Kestrel Capital bought Norvale.")
    assert select(store, query) == {expected}


def test_only_asserted_facts_are_edges_and_unresolved_ones_are_absent(store):
    assert select(store, "SELECT ?status { GRAPH ?fact { ?s ?p ?o } ?fact soie:status ?status }") == {("asserted",)}
    assert select(store, "SELECT ?text { ?fact soie:status 'negated' ; soie:predicateText ?text }") == {
        ("did not acquire",)
    }
    assert not any("They" in str(quad) or "sued" in str(quad) for quad in store)


def test_values_are_typed_and_text_stays_text(store):
    assert select(store, "SELECT ?o { GRAPH ?f { ?s ?p ?o } FILTER (datatype(?o) = xsd:gYear) }") == {("2014",)}
    assert select(store, "SELECT ?unit { ?fact soie:number ?n ; soie:unit ?unit FILTER (?n = 90) }") == {("people",)}
    assert (HOSTILE,) in select(store, "SELECT ?text { ?fact soie:objectText ?text }")


def test_ids_and_properties_that_are_iris_stay_so(tmp_path):
    publish(tmp_path, {"https://c.example/": FOUNDED}, [Subject("http://example.org/id#1", "Norvale")])
    (tmp_path / "map.csv").write_text("predicate,property\nwas founded in,https://schema.org/foundingDate\n")
    store = load(tmp_path, tmp_path / "graph.nq", "--properties", tmp_path / "map.csv")
    expected = ("http://example.org/id#1", "https://schema.org/foundingDate", "2014")
    assert select(store, "SELECT ?s ?p ?o { GRAPH ?fact { ?s ?p ?o } }") == {expected}


@pytest.mark.parametrize("pruned", [False, True])
@pytest.mark.parametrize("nights", [(NIGHT_ONE, NIGHT_TWO), (NIGHT_TWO, NIGHT_ONE), (NIGHT_ONE, {}), (NIGHT_ONE,) * 2])
def test_a_night_and_the_changes_of_the_next_equal_the_next(tmp_path, nights, pruned):
    first = publish(tmp_path, nights[0])
    store = load(tmp_path, tmp_path / "one.nq")
    publish(tmp_path, nights[1])
    if pruned:
        files.delete(f"{first.root}/{first.commit.folder}")
    assert main(["export", str(tmp_path), "--format", "nquads", "--changes", "--to", str(tmp_path / "new")]) == 0
    for _ in range(2):
        store.update((tmp_path / "new/remove.ru").read_text())
        store.load(path=tmp_path / "new/add.nq")
        assert set(store) == set(load(tmp_path, tmp_path / "two.nq"))
    assert pruned or "2014" not in (tmp_path / "new/add.nq").read_text()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(["", "https://a.example/", "http://", "urn:", "file:///"]), st.text())
def test_any_name_and_any_text_parse(prefix, text):
    [quad] = parse(f"{rdf._iri(prefix + text, 'subject')} <urn:p> {rdf._text(text)} .", RdfFormat.N_QUADS)
    assert isinstance(quad.subject, NamedNode)
    assert quad.object.value == text
