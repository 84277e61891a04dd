"""Linking and merging through `soie run` with each shipped model, and `soie why` on the same output."""

import pytest

import soie
from pipelines.cli import main
from soie.checkpoint import Manifest
from tests.conftest import Project

SUBJECTS = """id,name,aliases,context,exclude
N,Norvale Robotics,Norvale|NVR|诺维尔公司,,
B,Brimlow Labs,,,
I,Ilse Varnik,,,
T1,Tern,,bicycle,
T2,Tern,,shares,
M,Mar,,,
A,Apple,,,
Z,Zap!,,,
O,O'Neil Café,,,
"""
WIRE = "Brimlow Labs builds sensors. Orders have doubled since the spring, and a second line will open before winter."
PAGES = {
    "name": "Norvale Robotics makes drones.",
    "alias": "Norvale makes drones.",
    "acronym": "NVR makes drones.",
    "buyer": "Kestrel Capital bought Norvale.",
    "price": "Brimlow Labs was acquired by Norvale Robotics for $4.5 million.",
    "positive": "Norvale acquired Brimlow Labs.",
    "negative": "Norvale did not acquire Brimlow Labs.",
    "lawyer": "Norvale's former lawyer moved to Riga.",
    "pronoun": "Norvale is a drone maker. It employs 90 people.",
    "rival": "Norvale sued Brimlow Labs. It employs 90 people.",
    "tern": "Tern hired a manager.",
    "bicycle": "Tern hired a manager. A new bicycle is due.",
    "lookalikes": "Marçal opened a shop. He eats an apple a day.",
    "izmir": "İzmir hosts Norvale.",
    "chinese": "🚁 诺维尔公司位于塔尔图。",
    "chairman": "Norvale Inc. Chairman Ilse Varnik resigned in May.",
    "zap": "Zap! makes toys.",
    "typed": "O’Neil\xa0Cafe\u0301 sells coffee.",
    "lonely": "Brimlow Labs?",
    "empty": " ",
    **{f"wire{n}": f"From desk {n}.\n\n{WIRE}" for n in range(20)},
}


def url(site):
    return f"https://{site}.example/"


@pytest.fixture(scope="module", params=["detie", "use"])
def run(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("cases")
    project = Project(folder, folder / "output")
    project.write("subjects.csv", SUBJECTS)
    project.documents({url(site): text for site, text in PAGES.items()})
    project.run("--model", request.param)
    return project


def evidence(run, site, **wanted):
    return [row for row in run.rows("evidence") if row["url"] == url(site) and wanted.items() <= row.items()]


def support(run, statement):
    [fact] = [row for row in run.rows("facts") if row["fact_id"] == statement["fact_id"]]
    return fact["evidence_count"], fact["source_count"]


def test_three_names_on_three_sites_are_one_fact(run):
    [statement] = evidence(run, "acronym", subject_id="N", link="alias")
    assert support(run, statement) == (3, 3)


def test_a_wire_story_is_one_source(run):
    [statement] = evidence(run, "wire0", object="sensors")
    assert support(run, statement) == (20, 1)


def test_a_listed_object_gets_its_edge(run):
    assert [(row["subject_id"], row["object_id"]) for row in evidence(run, "buyer")] == [(None, "N")]
    assert evidence(run, "price", subject_id="B", object_id="N")


def test_a_denial_stays_apart(run):
    [yes], [no] = evidence(run, "positive", status="asserted"), evidence(run, "negative", status="negated")
    assert support(run, yes) == support(run, no) == (1, 1)


def test_the_lawyer_is_not_the_company(run):
    assert not evidence(run, "lawyer", subject_id="N", object="Riga")


def test_a_pronoun_links_only_where_nothing_else_fits(run):
    assert evidence(run, "pronoun", subject_id="N", link="coreference", object="90 people", object_number=90)
    assert [row["object_id"] for row in evidence(run, "rival")] == ["B"]


def test_names(run):
    assert not evidence(run, "tern") + evidence(run, "lookalikes")
    assert evidence(run, "bicycle", subject_id="T1")
    assert evidence(run, "izmir", object_id="N", object_spans=[{"start": 12, "end": 19}])
    assert evidence(run, "chinese", subject_id="N", subject_spans=[{"start": 2, "end": 7}])
    assert evidence(run, "chairman", sentence=PAGES["chairman"])
    assert evidence(run, "zap", subject_id="Z", sentence=PAGES["zap"])
    assert evidence(run, "typed", subject_id="O")


def test_the_company_never_merges_across_pages(project, capsys):
    project.documents(dict.fromkeys(map(url, "ab"), "The company employs 90 people.") | {url("c"): PAGES["alias"]})
    project.run(subjects=None)
    facts = [(row["unresolved"], row["evidence_count"]) for row in project.rows("facts")]
    assert sorted(facts) == [(False, 1), (True, 1), (True, 1)]
    capsys.readouterr()
    assert "Norvale → makes → drones" in why(capsys, project, "norvale", url("c"))


def why(capsys, project, subject, address):
    assert main(["why", str(project.output), "--subject", subject, "--url", str(address)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("subject", "address", "verdict"),
    [
        ("NVR", "HTTPS://Alias.example#top", "Not lost: 1 statement"),
        ("NVR", "http://alias.example/", "Lost at input: no run was given this page; the nearest is https://alias"),
        ("NVR", url("empty"), "Lost at main text: no_text"),
        ("Kestrel Capital", url("buyer"), "Lost at subject list"),
        ("Ilse Varnik", url("buyer"), "Lost at mentions: the main text holds none of its names"),
        ("Apple", url("lookalikes"), "Lost at mentions: 'Apple' stands only"),
        ("T2", url("tern"), "Lost at mentions: the name is ambiguous here (T1, T2)"),
    ],
)
def test_why_names_the_stage(run, capsys, subject, address, verdict):
    assert why(capsys, run, subject, address).startswith(verdict)


def test_why_still_shows_what_was_kept_once_the_model_has_changed(run, capsys, monkeypatch):
    monkeypatch.setattr(Manifest, "fingerprint", "of a later release")
    assert "NVR → makes → drones" in why(capsys, run, "N", url("acronym"))
    assert "the model has changed" in why(capsys, run, "B", url("lonely"))


def test_why_shows_the_fact_that_was_not_linked(run, capsys):
    [line] = [line for line in why(capsys, run, "N", url("lawyer")).splitlines() if line.count("→ Riga")][:1]
    assert line.endswith("not linked)")


def test_why_judges_the_companions_facts_by_its_own_threshold(project, capsys):
    text = "Norvale's lawyer had it coming."
    [found] = soie.load("detie").extract([text])
    assert 0 < max(fact.confidence for fact in found.facts) < soie.load("use").threshold
    page = project.write("pages/a.txt", text)
    project.run()
    capsys.readouterr()
    assert why(capsys, project, "NVR", page).startswith("Lost at linking")


def test_why_tells_a_low_confidence_a_failed_fetch_and_a_forgotten_page(project, warc, capsys):
    page = project.write("pages/a.txt", PAGES["alias"])
    project.write("pages/crawl.warc", warc([(url("down"), 1, 503, ""), (url("gone"), 1, 410, "")]))
    project.run("--min-confidence", 1)
    capsys.readouterr()
    assert why(capsys, project, "NVR", page).startswith("Lost at confidence")
    assert why(capsys, project, "NVR", url("down")).startswith("Lost at fetch: server_error")
    assert why(capsys, project, "NVR", url("gone")).startswith("Lost at fetch: the page is gone")
    project.forget("--url", page)
    capsys.readouterr()
    assert why(capsys, project, "NVR", page).startswith("Lost at forget")
