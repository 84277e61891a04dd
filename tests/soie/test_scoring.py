import random
from dataclasses import replace

import pytest

from soie.corpora.queries import evaluation_pairs, training_pairs
from soie.extractor import calibrate
from soie.records import Example, Kind
from soie.scoring.exact import Outcome, best_score, compare, score_at, wrongly_asserted
from soie.training.calibration import fit_calibration
from tests.soie.notation import fact

TEXT = "The Ost Group's lawyer, Ann, may sue Bob in May."
GOLD = [
    "Ann | =description | The Ost Group's lawyer",
    "Ann | may sue | Bob | possible",
    "The Ost Group's lawyer | may sue | Bob",
]
EXAMPLE = Example(TEXT, "en", tuple(fact(TEXT, line) for line in GOLD))


def test_exact_match_counts_each_wording_once_and_finds_the_best_threshold():
    scored = {GOLD[0]: 0.9, "Ann | may ~ sue | Bob": 0.6, "Ann | may sue | Bob": 0.1, "Ann | =synonym | Bob": 0.3}
    outcomes = compare(EXAMPLE, [replace(fact(TEXT, line), confidence=score) for line, score in scored.items()])
    best = best_score(outcomes)
    assert (best.f1, best.precision, best.threshold) == (80, 100, 0.6)
    assert score_at(outcomes, 0).precision == score_at(outcomes, 0).recall == pytest.approx(200 / 3)
    assert score_at(outcomes, 0.95).f1 == 0
    assert wrongly_asserted(outcomes, 0.5) == (1, 1)


def names(pairs):
    return [(query.text[slice(*query.subjects[0])], len(answer.facts)) for query, answer in pairs]


def test_evaluation_asks_for_each_subject_and_one_object_that_is_none():
    assert names(evaluation_pairs(EXAMPLE)) == [("Ann", 2), ("The Ost Group's lawyer", 1), ("Bob", 0)]


def test_training_also_asks_without_the_article_and_for_a_name_inside_a_subject():
    asked = {pair for seed in range(40) for pair in names(training_pairs(EXAMPLE, random.Random(seed)))}
    assert {("Ost Group's lawyer", 1), ("Ost Group", 0)} <= asked


def test_calibration_recovers_the_true_chances():
    chance, some = random.Random(0), EXAMPLE.facts[0]
    scores = [chance.random() for _ in range(4000)]
    outcomes = [
        Outcome(
            "en", Kind.RELATION, replace(some, confidence=s), some if chance.random() < calibrate(s, 0.5, -1) else None
        )
        for s in scores
    ]
    assert fit_calibration(outcomes)[0] == pytest.approx((0.5, -1), abs=0.1)
