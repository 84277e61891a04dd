"""One run, through the real command."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import soie
from pipelines.models import Models
from pipelines.stages import batching, inference, regrouping
from pipelines.store import SCHEMAS, Table, find_snapshot
from soie import checkpoint

ROOT = Path(__file__).parents[2]
TOWNS = ["Tartu", "Riga", "Oslo", "Porto", "Lyon", "Graz", "Cork", "Bern"]

NO_SOCKETS = """
import sys
sys.path.remove("")
def refuse(event, args):
    probe = event == "socket.bind" and sys._getframe(1).f_code.co_name == "_has_ipv6"  # urllib3's; it never listens.
    if event in ("socket.connect", "socket.getaddrinfo", "socket.bind") and not probe:
        print("socket:", event, args[1:], file=sys.stderr)
        raise OSError("no sockets in this test")
sys.addaudithook(refuse)
import grpc
grpc.server = grpc.insecure_channel = None
from pipelines.cli import main
status = main(sys.argv[1:])
assert "torch" not in sys.modules
sys.exit(status)
"""


def spy_on_network(monkeypatch, spy):
    """`spy` sees each batch of tokens on its way to the real network."""
    runtime = type(soie.load().runtime)
    call = runtime.__call__

    def watched(self, batch, floor):
        spy(self, batch)
        return call(self, batch, floor)

    monkeypatch.setattr(runtime, "__call__", watched)


def test_the_examples_run_with_no_socket_beside_a_stranger_named_pipelines(tmp_path):
    (tmp_path / "pipelines.py").write_text("raise SystemExit('the wrong pipelines')")
    arguments = ["run", "--subjects", ROOT / "examples/subjects.csv", "--input", ROOT / "examples/pages"]
    command = [sys.executable, "-c", NO_SOCKETS, *arguments, "--output", "output", "--summary", "summary.json"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    )
    assert done.returncode == 0, done.stderr
    assert all(" s: " in line for line in done.stderr.splitlines())
    assert "4 pages > 4 with text" in done.stdout

    snapshot = find_snapshot(tmp_path / "output")
    facts = snapshot.read("facts").to_pylist()
    assert ("orvanta", "dorrak") in {(fact["subject_id"], fact["object_id"]) for fact in facts}
    texts = {row["url"]: row["text"] for row in snapshot.read("documents").to_pylist()}
    for row in snapshot.read("evidence").to_pylist():
        assert texts[row["url"]][row["sentence_start"] :].startswith(row["sentence"])
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["status"] == "published"
    assert summary["funnel"]["facts"] == summary["counts"]["facts_added"] == len(facts)


def test_no_facts_and_no_title_give_readable_tables(project, capsys):
    project.write("pages/plain.html", "<p>Rain fell on the quiet hills all afternoon.</p>")
    project.write("pages/scan.pdf", b"%PDF-1.7\n\0\1")
    summary = project.run()
    for table in Table:
        assert project.snapshot.read(table).schema == SCHEMAS[table]
    failed, page = sorted(project.rows("documents"), key=lambda row: row["state"])
    assert (page["title"], page["text"]) == (None, "Rain fell on the quiet hills all afternoon.")
    assert (failed["state"], failed["reason"]) == ("failed", "not_text")
    assert project.rows("facts") == []
    assert project.column("subjects", "facts") == [0, 0, 0]
    assert summary.dropped == {"pages": {"names_no_subject": 1, "not_text": 1}}
    assert "1 not_text" in capsys.readouterr().out


def test_one_fact_from_three_sites_and_the_count_of_each_subject(project):
    project.write("subjects.csv", "id,name,aliases\nN,Norvale Robotics,Norvale|NVR\nT1,Tern,\nT2,Tern,\n")
    texts = ["Norvale makes drones. Tern hired a manager.", "NVR makes drones.", "Norvale Robotics makes drones."]
    project.documents({f"https://site{number}.example/": text for number, text in enumerate(texts)})
    summary = project.run()
    [fact] = project.rows("facts")
    assert (fact["subject_id"], fact["object"], fact["evidence_count"], fact["source_count"]) == ("N", "drones", 3, 3)
    counts = ("documents", "mentions", "ambiguous_mentions", "facts")
    assert {row["subject_id"]: tuple(row[name] for name in counts) for row in project.rows("subjects")} == {
        "N": (3, 3, 0, 1),
        "T1": (0, 0, 1, 0),
        "T2": (0, 0, 1, 0),
    }
    assert summary.dropped["mentions"] == {"ambiguous": 1}


@pytest.mark.parametrize(("flags", "model"), [(["--model", "detie"], "detie"), ([], "use")])
def test_a_listed_object_gets_its_edge_under_either_model(project, flags, model):
    project.write("pages/a.txt", "Kestrel Capital bought Norvale.\n\nBrimlow Labs was founded in Tartu.")
    project.run(*flags)
    edges = {(row["subject_id"], row["object_id"], row["model"]) for row in project.rows("evidence")}
    assert edges == {(None, "N", "detie"), ("B", None, model)}
    assert project.snapshot.commit.recipe.model_fingerprint.startswith(checkpoint.verify(model).fingerprint)


def test_a_chinese_name_does_not_get_the_facts_of_a_longer_one_around_it(project):
    texts = ["中国共产党坚持人民至上，不代表任何利益集团。", "中国拥有五十个港口。", "华为公司发布了新手机。"]
    project.write("subjects.csv", "id,name\nC,中国\nH,华为\n")
    project.documents({f"https://example.org/{number}": text for number, text in enumerate(texts)})
    project.run()
    found = {(row["subject_id"], row["sentence"]) for row in project.rows("evidence")}
    assert found == {("C", texts[1]), ("H", texts[2])}


def test_the_tables_do_not_depend_on_batches_buckets_or_workers(project, monkeypatch):
    project.documents({f"https://{town}.example/": f"Norvale is based in {town}. NVR makes drones." for town in TOWNS})
    project.run()
    monkeypatch.setattr(inference, "BATCH_SENTENCES", 1)
    monkeypatch.setattr(batching, "FILE_WEIGHT", 1000)
    monkeypatch.setattr(regrouping, "BUCKET_ROWS", 3)
    loads = []
    load = soie.load
    monkeypatch.setattr(soie, "load", lambda *arguments: loads.append(arguments) or load(*arguments))
    spread = project.beside()
    spread.run("--direct_num_workers", 3, "--runner", "DirectRunner")
    assert len(spread.snapshot.files("facts")) > 1
    assert spread.graph() == project.graph()
    assert len(project.rows("facts")) > len(TOWNS)
    assert [model for model, _ in loads] == ["use", "detie"]


def test_a_sentence_that_fails_is_counted_and_tried_again_the_next_night(project, monkeypatch):
    texts = {f"https://example.org/{number}": f"Norvale employs {number + 100} people." for number in range(63)}
    project.documents(texts | {"https://example.org/bad": "Norvale " + "really " * 30 + "makes drones."})

    def fail_on_the_long_one(_, batch):
        if any(len(tokens) > 25 for tokens in batch):
            raise RuntimeError("the device failed")

    with monkeypatch.context() as patch:
        spy_on_network(patch, fail_on_the_long_one)
        summary = project.run()
    assert summary.dropped["sentences"] == {"model_error": 1}
    assert set(project.column("evidence", "url")) == set(texts)
    assert project.by_url("failed_sentences")["https://example.org/bad"] == [{"start": 0, "reason": "model_error"}]
    assert project.run().counts["pages_inferred"] == 1
    assert not any(project.by_url("failed_sentences").values())


def test_a_run_whose_model_always_fails_publishes_nothing(project, monkeypatch, capsys):
    project.write("pages/a.txt", "Norvale makes drones. Norvale is based in Tartu.")
    spy_on_network(monkeypatch, lambda *_: 1 / 0)
    assert project.status("--summary", project.folder / "summary.json") == 1
    message = "the model failed on all 2 sentences, so nothing was published"
    assert capsys.readouterr().err.splitlines()[-1] == f"soie run: {message}"
    assert json.loads((project.folder / "summary.json").read_text()) == {"status": "failed", "error": message}
    assert not [path for path in project.output.rglob("*") if path.is_file()]


def test_the_budget_of_padded_tokens_holds(project, monkeypatch):
    short = [f"Norvale hired {number} people." for number in range(1000)]
    long = [f"Norvale {number} " + "and others " * 100 + "own Brimlow Labs." for number in range(3)]
    endless = "word " * 3000 + "Norvale owns Brimlow Labs"
    project.write("pages/a.txt", "\n\n".join([*short[:500], *long, endless, *short[500:]]))
    batches = []
    spy_on_network(monkeypatch, lambda net, batch: batches.append((len(batch), max(map(len, batch)), net.batch_tokens)))
    summary = project.run()
    assert sum(size for size, _, _ in batches) >= 1003
    assert all(size == 1 or size * longest <= budget for size, longest, budget in batches)
    assert summary.dropped["sentences"] == {"sentence_too_long": 1}


def test_an_interrupt_is_one_line_and_publishes_nothing(project, monkeypatch, capsys):
    project.write("pages/a.txt", "Norvale makes drones.")
    monkeypatch.setattr(soie, "load", lambda *_: signal.default_int_handler(signal.SIGINT, None))
    assert project.status() == 130
    assert capsys.readouterr().err.splitlines()[-1] == "soie run: interrupted"
    assert find_snapshot(project.output) is None


def test_a_worker_with_other_weights_is_refused():
    with pytest.raises(soie.SoieError, match="not those with which the run was launched"):
        Models.load("detie", None, "0123456789abcdef")
