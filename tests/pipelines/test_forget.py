import pyarrow.parquet as pq
import pytest

from pipelines.cli import main
from pipelines.forgetting import covers_url
from pipelines.store import Forgotten, publish_tables

PAGES = {
    "https://a.example/1": "Norvale is based in Tartu.",
    "https://a.example/2": "Norvale makes drones. Norvale acquired Brimlow Labs.",
    "https://news.b.example/3": "Norvale is based in Porto.",
    "https://c.example/4": "Brimlow Labs makes sensors.",
}


def on_disk(project):
    return repr([pq.ParquetFile(path).read().to_pylist() for path in project.output.rglob("*.parquet")])


def test_a_url_and_a_host_leave_every_snapshot_until_that_is_undone(project, capsys):
    project.documents(PAGES)
    project.run()
    whole = project.graph()
    assert main(["report", str(project.output)]) == 0
    assert project.forget("--url", "HTTPS://A.example/1#top", "--host", "b.example") == 0
    assert not list(project.output.rglob("*.html"))
    assert project.column("facts", "object") == ["Brimlow Labs", "drones", "sensors"]
    assert not [word for word in ("Tartu", "Porto", "a.example/1", "b.example") if word in on_disk(project)]
    assert project.column("changes", "change") == ["added"] * 3 + ["retracted"] * 2

    assert project.run().counts["pages_inferred"] == 0
    assert "Tartu" not in on_disk(project)
    assert project.column("changes", "change") == ["retracted"] * 2
    capsys.readouterr()
    project.forget()
    assert capsys.readouterr().out == "url https://a.example/1\nhost b.example\n"

    assert project.forget("--undo", "--url", "https://a.example/1", "--host", "b.example") == 0
    project.run()
    assert project.graph() == whole
    assert project.column("changes", "change") == ["added"] * 2


def test_a_subject_leaves_as_subject_and_as_object_and_returns_from_the_stored_text(project):
    project.documents(PAGES)
    project.run()
    assert project.forget("--subject", "brimlow labs") == 0
    assert project.column("facts", "object") == ["Porto", "Tartu", "drones"]
    assert project.column("subjects", "subject_id") == ["I", "N"]
    project.write("subjects.csv", "id,name\nQ1,Norvale\nQ2,Brimlow Labs\n")
    project.run()
    assert project.column("facts", "object") == ["Porto", "Tartu", "drones"]
    assert project.column("subjects", "subject_id") == ["Q1"]

    assert project.forget("--undo", "--subject", "Brimlow Labs") == 0
    project.run(input=None)
    assert project.column("facts", "object") == ["Brimlow Labs", "Porto", "Tartu", "drones", "sensors"]


def test_a_forgotten_page_is_not_asked_for(project, site):
    server = site({"/a": "<p>Norvale makes drones.</p>", "/b": "<p>Norvale makes sensors.</p>"})
    publish_tables(project.output, {}, forgotten=Forgotten(urls=(f"{server.url}/b",)))
    project.write("pages/urls.txt", f"{server.url}/a\n{server.url}/b\n")
    project.run("--allow-host", "127.0.0.1")
    assert server.paths == ["/robots.txt", "/a"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--subject", "Tern"], "give one of the ids T1, T2"),
        (["--undo", "--host", "a.example"], "a.example is not forgotten"),
        (["--host", "not a host"], "is not a host"),
        (["--url", "a.example/1"], "start it with https://"),
        (["--undo"], "give the --url"),
    ],
)
def test_a_request_that_cannot_be_met_changes_nothing(project, capsys, options, message):
    publish_tables(
        project.output, {"subjects": [{"subject_id": i, "name": "Tern", "aliases": []} for i in ("T1", "T2")]}
    )
    assert project.forget(*options) == 1
    assert message in capsys.readouterr().err
    assert project.snapshot.commit.run == 1


def test_a_host_covers_its_subdomains_and_no_lookalike():
    forgotten = Forgotten(hosts=("b.example",))
    urls = ["https://b.example:8080/", "http://x.b.example/", "https://ab.example/", "https://c.example/b.example"]
    assert [covers_url(forgotten, url) for url in urls] == [True, True, False, False]
