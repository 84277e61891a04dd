import json

import pytest

from pipelines.cli import main

TEXT = "Anna Berg owns a bakery and Peter Holm lives in Oslo."


def parts(row):
    return [[" ".join(row["text"][a:b] for a, b in f[part]) for part in ("subject", "object")] for f in row["facts"]]


def extract(tmp_path, capsys, content, *options):
    (tmp_path / "in.jsonl").write_bytes(content.encode())
    status = main(["extract", "--input", str(tmp_path / "in.jsonl"), *options])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.split("\n")[:-1]], err


def test_a_paragraph_gives_a_table_in_which_text_stays_text(capsys):
    assert (
        main(["extract", "Anna Berg owns a bakery. Peter Holm lives in Old\x1b Oslo.", "--subject", "Peter Holm"]) == 0
    )
    out = capsys.readouterr().out
    assert "Oslo" in out
    assert "bakery" not in out
    assert "\x1b" not in out


def test_lines_come_back_in_order_with_their_other_fields(tmp_path, capsys):
    rows = [{"id": 1, "text": TEXT}, {"text": TEXT, "subject": "Peter Holm"}, {"text": "\ud83d"}, {"text": "a " * 999}]
    status, found, _ = extract(tmp_path, capsys, "\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)))
    assert status == 0
    assert [{key: row[key] for key in given} for row, given in zip(found, rows, strict=True)] == rows
    assert [parts(row) for row in found[:2]] == [
        [["Anna Berg", "a bakery"], ["Peter Holm", "Oslo"]],
        [["Peter Holm", "Oslo"]],
    ]
    assert set(found[0]["facts"][0]) == {"kind", "status", "subject", "predicate", "object", "confidence"}
    assert found[3]["failure"] == "sentence_too_long"


def test_by_default_each_line_gets_the_model_that_a_run_would_use(tmp_path, capsys):
    plain, named = json.dumps({"text": TEXT}), json.dumps({"text": TEXT, "subject": "Peter Holm"})
    [by_detie] = extract(tmp_path, capsys, plain, "--model", "detie")[1]
    [by_use] = extract(tmp_path, capsys, named, "--model", "use")[1]
    assert extract(tmp_path, capsys, "\n".join([named, plain, named]))[1] == [by_use, by_detie, by_use]


def test_a_subject_that_is_not_in_its_text_is_pointed_out(tmp_path, capsys):
    rows = [{"text": TEXT, "subject": name} for name in ("Peter Holm", "PETER HOLM")]
    status, found, err = extract(tmp_path, capsys, "\n".join(map(json.dumps, rows)))
    assert (status, [len(row["facts"]) for row in found]) == (0, [1, 0])
    assert "1 of 2 lines" in err
    assert "'PETER HOLM'" in err


def test_min_confidence_replaces_the_threshold(tmp_path, capsys):
    assert extract(tmp_path, capsys, json.dumps({"text": TEXT}), "--min-confidence", "1")[1][0]["facts"] == []


@pytest.mark.parametrize("bad", ["Plain text.", '{"sentence": "x"}', '{"text": "x", "subject": 3}', "[1]"])
def test_a_bad_line_is_named_and_the_lines_before_it_are_kept(tmp_path, capsys, bad):
    status, found, err = extract(tmp_path, capsys, f"{json.dumps({'text': TEXT})}\n{bad}\n")
    assert (status, len(found)) == (1, 1)
    assert "in.jsonl, line 2: " in err


def test_evaluate_scores_a_model_and_its_saved_predictions_alike(tmp_path, capsys):
    fact = {
        "kind": "relation",
        "status": "asserted",
        "subject": [[0, 9]],
        "predicate": [[10, 14]],
        "object": [[15, 23]],
    }
    (tmp_path / "facts").mkdir()
    (tmp_path / "facts/dev.jsonl").write_text(json.dumps({"lang": "en", "text": TEXT, "facts": [fact]}))
    (tmp_path / "out.jsonl").write_text(json.dumps(extract(tmp_path, capsys, json.dumps({"text": TEXT}))[1][0]))
    for system in ["--model", "detie"], ["--predictions", str(tmp_path / "out.jsonl")]:
        assert main(["evaluate", *system, "--benchmark", "facts", "--data", str(tmp_path), "--json"]) == 0
        summary = json.loads(capsys.readouterr().out)
        assert (
            summary["language"]["en"]["default"]["precision"]
            == summary["kind"]["relation"]["default"]["precision"]
            == 50
        )
        assert summary["all"]["default"]["recall"] == 100
    assert main(["evaluate", "--model", "use", "--data", str(tmp_path)]) == 0
    assert "relation" in capsys.readouterr().out
