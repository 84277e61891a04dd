import csv
import io
import json

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from pipelines.cli import main
from pipelines.store import SCHEMAS, Table, publish_tables
from tests.pipelines.labelled import publish
from tests.pipelines.nights import HOSTILE, NIGHT_ONE, NIGHT_TWO


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("output"), NIGHT_ONE)


def export(capsys, output, *arguments):
    assert main(["export", str(output), *map(str, arguments)]) == 0
    return capsys.readouterr().out


def jsonl(capsys, output, *arguments):
    return [json.loads(line) for line in export(capsys, output, "--format", "jsonl", *arguments).splitlines()]


def csv_rows(capsys, output, *arguments):
    return list(csv.DictReader(io.StringIO(export(capsys, output, "--format", "csv", *arguments), newline="")))


@pytest.mark.parametrize("table", Table)
def test_every_row_of_every_table_in_every_format(snapshot, capsys, tmp_path, table):
    assert len(jsonl(capsys, snapshot.root, "--table", table)) == snapshot.rows(table) > 0
    assert len(csv_rows(capsys, snapshot.root, "--table", table)) == snapshot.rows(table)
    export(capsys, snapshot.root, "--format", "parquet", "--table", table, "--to", tmp_path)
    assert pq.read_table(tmp_path / f"{table}.parquet").to_pylist() == snapshot.read(table).to_pylist()


def test_spans_are_pairs_and_times_are_iso(snapshot, capsys):
    [row] = [row for row in jsonl(capsys, snapshot.root, "--table", "evidence") if row["object"] == "2014"]
    assert (row["subject_spans"], row["object_spans"], row["object_date"]) == ([[0, 7]], [[23, 27]], "2014")
    assert "[[23,27]]" in [row["object_spans"] for row in csv_rows(capsys, snapshot.root, "--table", "evidence")]
    assert jsonl(capsys, snapshot.root)[0]["first_seen"] == "2026-05-01T00:00:00.000000Z"


def test_text_stays_text(tmp_path, capsys):
    texts = [HOSTILE, "two\nlines\r", "+1", "-x", "@x", " =x", "\tx", "a=b"]
    publish_tables(tmp_path, {"facts": [{"object": text, "object_number": -1} for text in texts]})
    assert [row["object"] for row in jsonl(capsys, tmp_path)] == texts
    rows = csv_rows(capsys, tmp_path)
    assert [row["object"] for row in rows] == [f"'{HOSTILE}", texts[1], "'+1", "'-x", "'@x", "' =x", "'\tx", "a=b"]
    assert rows[0]["object_number"] == "-1"


def test_no_facts_still_give_the_columns(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish("output", {})
    assert next(csv.reader([export(capsys, "output", "--format", "csv")])) == SCHEMAS[Table.FACTS].names
    export(capsys, "output", "--format", "parquet")
    assert pq.read_schema("facts.parquet") == SCHEMAS[Table.FACTS]


def test_duckdb_and_pandas_read_the_latest_run_by_the_documented_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish("output", NIGHT_ONE)
    expected = sorted(publish("output", NIGHT_TWO).read("facts")["fact_id"].to_pylist())
    assert sorted(duckdb.sql("FROM 'output/latest/facts/*.parquet'").df()["fact_id"]) == expected
    assert sorted(pd.read_parquet("output/latest/facts")["fact_id"]) == expected


def test_properties(snapshot, capsys, tmp_path):
    mapping = tmp_path / "properties.csv"
    mapping.write_text("Our schema\n\nPredicate;Property\nIs  based in|is located in; P159\ndescription;about\n")
    every = jsonl(capsys, snapshot.root, "--properties", mapping)
    assert len(every) == snapshot.rows("facts")
    kept = jsonl(capsys, snapshot.root, "--properties", mapping, "--only-mapped")
    assert {(row["property"], row["object"]) for row in kept} == {("P159", "Tartu"), ("about", "a drone maker")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("predicate,property\nowns,a\nOwns,b\n", "already maps to 'a'"),
        ("predicate\nowns\n", "'property'"),
        ("", "maps no"),
    ],
)
def test_a_bad_property_file_is_named(snapshot, capsys, tmp_path, content, message):
    (tmp_path / "map.csv").write_text(content)
    assert main(["export", snapshot.root, "--format", "csv", "--properties", str(tmp_path / "map.csv")]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("csv --changes", "--table changes"), ("neo4j", "needs --to"), ("csv --only-mapped", "needs --properties")],
)
def test_options_that_do_not_fit(snapshot, capsys, arguments, message):
    assert main(["export", snapshot.root, "--format", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


def test_a_failed_export_leaves_the_last_one(tmp_path):
    damaged = publish(tmp_path / "output", NIGHT_ONE)
    with open(damaged.paths("facts")[0], "wb") as file:  # noqa: PTH123
        file.write(b"cut")
    (tmp_path / "facts.csv").write_text("last night")
    assert main(["export", damaged.root, "--format", "csv", "--to", str(tmp_path / "facts.csv")]) == 1
    assert (tmp_path / "facts.csv").read_text() == "last night"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["facts.csv", "output"]


def test_neo4j_files_hold_no_backslash_or_formula_and_their_script_no_text(snapshot, capsys, tmp_path):
    export(capsys, snapshot.root, "--format", "neo4j", "--to", tmp_path)
    with (tmp_path / "soie-nodes.csv").open(newline="", encoding="utf-8") as file:
        names = {row["name"]: row["id"] for row in csv.DictReader(file)}
    assert (names["Norvale Robotics"], names["Oslo Fair"]) == ("Q1", "")
    assert not any("\\" in name or name.startswith("=") or name == "They" for name in names)
    assert "Norvale" not in (tmp_path / "load.cypher").read_text("utf-8")
