"""Floors for the shipped weights. None of these sentences may be trained on."""

import re
from pathlib import Path

import pytest

import soie
from soie.checkpoint import verify
from soie.corpora.facts import read_examples
from soie.records import Example, Status
from soie.scoring.evaluation import open_outcomes, subject_outcomes
from soie.scoring.exact import best_score, score_at, wrongly_asserted
from tests.soie.notation import fact, lines

DATA = Path(__file__).parents[3] / "shared" / "data"

EXACT = {
    "Norvale Robotics was founded in Tartu.": ["Norvale Robotics | was founded in | Tartu"],
    "Norvale Robotics was founded in Tartu.\n": ["Norvale Robotics | was founded in | Tartu"],
    "Norvale makes drones, sensors and batteries.": [
        f"Norvale | makes | {x}" for x in ("drones", "sensors", "batteries")
    ],
    "Norvale hired Kestrel & Finch.": ["Norvale | hired | Kestrel & Finch"],
    "Norvale and Brimlow Labs build and sell drones.": [
        f"{who} | {does} | drones" for who in ("Norvale", "Brimlow Labs") for does in ("build", "sell")
    ],
    "Brimlow Labs was acquired by Norvale Robotics for $4.5 million.": [
        "Brimlow Labs | was acquired by | Norvale Robotics",
        "Brimlow Labs | was acquired for | $4.5 million",
    ],
    "Kestrel Capital bought Norvale.": ["Kestrel Capital | bought | Norvale"],
    "Norvale did not acquire Brimlow Labs.": ["Norvale | did not acquire | Brimlow Labs | negated"],
    "Norvale Robotics (NVR) opened a lab.": ["Norvale Robotics | =synonym | NVR", "Norvale Robotics | opened | a lab"],
}
AMONG = {
    "Norvale may buy Brimlow Labs if regulators agree.": ["Norvale | may buy | Brimlow Labs | possible"],
    "Norvale, an Estonian drone maker, declined to comment.": ["Norvale | =description | an Estonian drone maker"],
    "Ilse Varnik, the former head of Norvale, joined Brimlow Labs in 2021.": [
        "Ilse Varnik | =description | the former head of Norvale",
        "Ilse Varnik | joined | Brimlow Labs",
        "Ilse Varnik | joined Brimlow Labs in | 2021",
    ],
}


NAMES = ["Norvale Robotics", "Norvale", "Brimlow Labs", "Ilse Varnik", "Kestrel Capital"]


@pytest.fixture(params=["detie", "use"])
def extract(request):
    """DetIE is told no subject. USE is told every name in the sentence, the true subject or not."""
    model = request.getfixturevalue(request.param)
    return lambda text: model.extract([text], re.findall("|".join(NAMES), text) if model.needs_subject else None)[0]


@pytest.mark.parametrize("text", EXACT)
def test_a_plain_sentence_gives_its_facts_and_no_others(extract, text):
    assert lines(extract(text)) == set(EXACT[text])


@pytest.mark.parametrize("text", AMONG)
def test_the_main_facts_are_found(extract, text):
    assert lines(extract(text)) >= set(AMONG[text])


def test_not_only_negates_nothing(extract):
    extraction = extract("Norvale not only builds drones but also sells them.")
    assert {found.status for found in extraction.facts} == {Status.ASSERTED}


@pytest.mark.parametrize("model", ["detie", "use"])
def test_what_is_denied_or_done_by_another_is_not_asserted_of_the_subject(model, request):
    texts = ["Norvale denied that it owns Brimlow Labs.", "Norvale's former lawyer moved to Riga."]
    denial, move = map(lines, request.getfixturevalue(model).extract(texts, ["Norvale"]))
    assert "Norvale | owns | Brimlow Labs" not in denial
    assert not any("moved" in line for line in move)


def held_out():
    """Blocks of a language, a sentence and its model-written facts."""
    for block in (Path(__file__).with_name("held_out.txt").read_text("utf-8").strip()).split("\n\n"):
        first, *stated = block.splitlines()
        lang, text = first.split(" ", 1)
        yield Example(text, lang, tuple(fact(text, line) for line in stated))


@pytest.mark.parametrize(("model", "outcomes", "floor"), [("detie", open_outcomes, 80), ("use", subject_outcomes, 85)])
def test_short_sentences_in_five_languages(model, outcomes, floor, request):
    found = outcomes(request.getfixturevalue(model), list(held_out()))
    assert score_at(found, 0).f1 >= floor
    matched = [outcome for outcome in found if outcome.gold and outcome.predicted]
    assert sum(outcome.gold.status is outcome.predicted.status for outcome in matched) >= 0.9 * len(matched)


@pytest.mark.skipif(not DATA.is_dir(), reason="the facts corpus is not beside the checkout")
@pytest.mark.parametrize(
    ("model", "outcomes", "floors"),
    [("detie", open_outcomes, {"en": 62, "zh": 55}), ("use", subject_outcomes, {"en": 68, "zh": 64})],
)
def test_the_dev_set(model, outcomes, floors):
    found = outcomes(soie.load(model, 0), read_examples(DATA / "facts" / "dev.jsonl", DATA))
    for lang, floor in floors.items():
        assert best_score([outcome for outcome in found if outcome.lang == lang]).f1 >= floor
    assert score_at(found, verify(model).threshold).precision >= 75
    asserted, matched = wrongly_asserted(found, verify(model).threshold)
    assert asserted <= 0.1 * matched
