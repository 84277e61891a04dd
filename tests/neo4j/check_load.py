"""Loads the exports into a real Neo4j with cypher-shell. Needs Java 17 and Maven: run it with `make test-neo4j`."""

import json
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from pipelines.cli import main
from tests.pipelines.labelled import publish
from tests.pipelines.nights import HOSTILE, NIGHT_ONE, NIGHT_TWO

HERE = Path(__file__).parent


@dataclass
class Neo4j:
    server: subprocess.Popen
    classpath: str
    port: int
    imports: Path

    def query(self, cypher):
        print(cypher, file=self.server.stdin, flush=True)
        return json.loads(self.server.stdout.readline())

    def load(self, output, *options):
        script = self.imports / "load.cypher"
        assert main(["export", str(output), "--format", "neo4j", "--to", str(self.imports), *map(str, options)]) == 0
        shell = ["java", "-Dfile.encoding=UTF-8", "-cp", self.classpath, "org.neo4j.shell.Main"]
        subprocess.run([*shell, "-a", f"bolt://127.0.0.1:{self.port}", "-f", script], check=True, timeout=300)

    def contents(self):
        nodes = self.query("MATCH (n) RETURN labels(n) AS labels, properties(n) AS node")
        edges = self.query("MATCH (s)-[r]->(o) RETURN s.key, type(r), properties(r), o.key")
        rows = [row | {"labels": sorted(row["labels"])} for row in nodes] + edges
        return sorted(json.dumps(row, sort_keys=True) for row in rows)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neo4j")
    jars = folder / "classpath"
    subprocess.run(["mvn", "-q", "-B", "dependency:build-classpath", f"-Dmdep.outputFile={jars}"], cwd=HERE, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["java", "-cp", jars.read_text(), HERE / "Server.java", folder / "home", str(port), folder / "import"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        yield Neo4j(server, jars.read_text(), port, folder / "import")


@pytest.fixture
def neo4j(running):
    running.query("MATCH (n) DETACH DELETE n")
    return running


def test_the_graph_says_what_the_pages_say(neo4j, tmp_path):
    publish(tmp_path, NIGHT_ONE)
    (tmp_path / "map.csv").write_text("predicate,property\nis based in,BASED `IN` \\u0060\n")
    neo4j.load(tmp_path, "--properties", tmp_path / "map.csv")
    assert neo4j.query(
        "MATCH (s)-[r:RELATION {predicate: 'bought'}]->(:Subject {id: 'Q1'}) RETURN s.name, r.sentences"
    ) == [{"s.name": "Kestrel Capital", "r.sentences": ["Kestrel Capital bought Norvale."]}]
    assert neo4j.query("MATCH (:Subject {id: 'Q1'})--(:Subject {id: 'Q2'}) RETURN 1") == []
    assert neo4j.query("MATCH ({id: 'Q1'})<-[:SUBJECT]-(c:Claim)-[:OBJECT]->({id: 'Q2'}) RETURN c.status") == [
        {"c.status": "negated"}
    ]
    assert neo4j.query("MATCH (n {name: 'They'}) RETURN 1") == []
    assert neo4j.query("MATCH ()-[{predicate: 'printed'}]->(o) RETURN o.name") == [{"o.name": HOSTILE}]
    assert neo4j.query("MATCH ()-[r]->({name: 'Tartu'}) RETURN type(r)") == [{"type(r)": "BASED `IN` _u0060"}]


def test_night_one_and_the_changes_of_night_two_equal_night_two(neo4j, tmp_path):
    publish(tmp_path, NIGHT_ONE)
    neo4j.load(tmp_path)
    first = neo4j.contents()
    publish(tmp_path, NIGHT_TWO)
    neo4j.load(tmp_path, "--changes")
    updated = neo4j.contents()
    neo4j.load(tmp_path, "--changes")
    assert neo4j.contents() == updated != first
    neo4j.query("MATCH (n) DETACH DELETE n")
    neo4j.load(tmp_path)
    assert neo4j.contents() == updated


def test_a_whole_load_replaces_the_last_and_spares_the_rest_of_the_database(neo4j, tmp_path):
    publish(tmp_path, NIGHT_ONE)
    neo4j.load(tmp_path)
    neo4j.query("MATCH (n:Subject {id: 'Q1'}) CREATE (:Mine)-[:WATCHES]->(n), (:Mine)")
    publish(tmp_path, {})
    neo4j.load(tmp_path)
    assert neo4j.query("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN count(n) AS n, count(r) AS r") == [{"n": 3, "r": 1}]
