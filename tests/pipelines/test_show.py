import subprocess
import sys

import pytest

from pipelines.cli import main
from tests.pipelines.labelled import publish
from tests.pipelines.nights import NIGHT_ONE


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("output"), NIGHT_ONE).root


def show(capsys, *arguments):
    assert main(["show", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_facts_stand_under_their_subject_with_sentence_and_page(output, capsys):
    text = show(capsys, output)
    assert text.startswith("Norvale Robotics  Q1 · 7 facts\n")
    assert (
        "  Norvale → was founded in → 2014  (0.90)\n      “Norvale was founded in 2014.”\n      https://c.example/\n"
        in text
    )
    assert "  [NEGATED] Norvale → did not acquire → Brimlow Labs" in text
    assert "Norvale → employs → 90 people  (0.90, by coreference)" in text
    assert text.endswith("11 facts about 3 subjects\n")


def test_control_characters_never_reach_the_terminal(output, capsys):
    assert show(capsys, output).replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["Q1", "nvr", " norvale  ROBOTICS"])
def test_one_subject_by_id_alias_or_name_in_either_position(output, capsys, name):
    text = show(capsys, output, name)
    assert "Kestrel Capital → bought → Norvale" in text
    assert "Oslo" not in text


def test_an_unlisted_name_and_an_unknown_one(output, capsys):
    assert "1 fact about 1 subject" in show(capsys, output, "kestrel capital")
    assert main(["show", output, "Nobody"]) == 1
    assert "'Nobody' is no subject" in capsys.readouterr().err


@pytest.mark.parametrize("limit", [1, 4, 10])
def test_a_limit_is_kept_and_said(output, capsys, limit):
    text = show(capsys, output, "--limit", limit)
    assert text.count(" → ") == 2 * limit
    assert f"{limit} of 11 facts" in text


def test_without_a_subject_list_unresolved_facts_come_last(tmp_path, capsys):
    publish(tmp_path, NIGHT_ONE | {"g": ("Norvale sued them.", "Norvale | sued | them")}, subjects=())
    text = show(capsys, tmp_path)
    assert text.startswith("Norvale  6 facts")
    assert text.index("Kestrel Capital  1 fact") < text.index("Unresolved") < text.index("It → employs")


def test_no_facts(tmp_path, capsys):
    publish(tmp_path, {})
    assert show(capsys, tmp_path).startswith("No facts.")
    assert show(capsys, tmp_path, "NVR").startswith("No facts.")


def test_beam_is_not_imported(output):
    code = "import sys; from pipelines.cli import main; main(sys.argv[1:]); assert 'apache_beam' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, "show", output], check=True, capture_output=True)
