import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.cli import main
from soie.corpora import variations
from soie.corpora.facts import read_examples
from soie.corpora.queries import evaluation_pairs
from soie.detie.config import DetieConfig
from soie.detie.model import Detie
from soie.records import Example, Query, SoieError, Status
from soie.scoring.exact import part_text
from soie.tokens import tokenise
from soie.training import teachers
from soie.training.lessons import Lessons
from soie.training.panel import Opinion, consensus, consult
from soie.training.plan import Step
from soie.use.config import UseConfig
from tests.soie.notation import fact, loss_on

EXAMPLES = read_examples(Path(__file__).parents[2] / "corpus" / "written-en-news.jsonl", Path())
VARY = variations.Variations(example.text for example in EXAMPLES)
TEXT = "Ann owns a mill and a shop."
MILL, SHOP = (fact(TEXT, f"Ann | owns | a {what}") for what in ("mill", "shop"))


def test_teachers_are_averaged_and_vote_on_the_status():
    first = [replace(MILL, confidence=0.6), replace(SHOP, confidence=0.6)]
    second = [replace(MILL, confidence=0.9, status=Status.REPORTED)]
    opinions = [Opinion(first), Opinion(second), Opinion(first[:1])]
    assert consensus(TEXT, opinions, 0.3) == (replace(MILL, confidence=0.7),)
    assert consensus(TEXT, opinions[:2], 0.5) == (replace(MILL, confidence=0.75, status=Status.REPORTED),)


@pytest.mark.parametrize(("asked", "confidence"), [("Ann", 0.4), ("ashop", 0.8)])
def test_a_teacher_has_a_say_only_on_the_subjects_that_it_was_asked_about(asked, confidence):
    opinions = [Opinion([replace(MILL, confidence=0.8)]), Opinion([], frozenset([asked]))]
    assert consensus(TEXT, opinions, 0) == (replace(MILL, confidence=confidence),)


def test_the_same_words_at_another_place_are_the_same_fact():
    first, second = replace(MILL, confidence=0.8), replace(MILL, subject=((28, 31),), confidence=0.6)
    opinions = [Opinion([first]), Opinion([second, replace(first, confidence=0.1)])]
    assert consensus(f"{TEXT} Ann does.", opinions, 0) == (replace(MILL, confidence=0.7),)


def test_use_teaches_beside_detie_on_the_subjects_that_detie_finds(detie, use):
    text = "Ann Berg owns a mill."
    [alone], [asked] = detie.extract([text])[0].facts, use.extract([text], ["Ann Berg"])[0].facts
    mean = round((alone.confidence + asked.confidence) / 2, 2)
    labelled = consult([use, detie], ["Menu", "word " * 300, text], 0.3)
    assert [(e.text, e.facts) for e in labelled] == [("Menu", ()), (text, (replace(alone, confidence=mean),))]


def test_use_cannot_teach_alone(tmp_path):
    with pytest.raises(SoieError, match="one teacher must be a DetIE"):
        teachers.label(["use"], [TEXT], tmp_path / "labels.jsonl", 0.3, 1)


def test_a_doubtful_fact_teaches_its_status_less(small_transformer, tokenizer):
    network = Detie(small_transformer, DetieConfig()).eval()

    def cost_of_negating(confidence):
        asserted, negated = (
            loss_on(network, [tokenise(tokenizer, TEXT)], [[replace(MILL, status=status, confidence=confidence)]])
            for status in (Status.ASSERTED, Status.NEGATED)
        )
        return (negated - asserted).item()

    assert cost_of_negating(0.5) == pytest.approx(cost_of_negating(1) / 2, abs=1e-4)
    assert abs(cost_of_negating(1)) > 0.01


def test_labelling_resumes_and_leaves_out_repeats_and_excluded_sentences(tmp_path, monkeypatch, capsys):
    passages, held_out, output = (tmp_path / f"{name}.jsonl" for name in ("passages", "held-out", "labels"))
    passages.write_text(json.dumps({"text": "Ann owns a mill. Bo owns a shop. Ann owns a mill. Cy owns a boat."}))
    held_out.write_text(json.dumps({"text": "Bo owns a shop ."}))
    command = ["label", str(passages), "--model", "detie", "--exclude", str(held_out), "--output", str(output)]
    monkeypatch.setattr(teachers, "SHARD", 1)

    def interrupt_after_one(finished, *_, **__):
        next(finished)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(teachers, "tqdm", interrupt_after_one)
        assert main(command) == 130
    assert not output.exists()
    [shard] = (path for path in tmp_path.glob("*.shards/*") if "Ann" in path.read_text())
    shard.write_text(shard.read_text().replace("Ann", "Eve"))

    assert main(command) == 0
    labelled = [(e.text, [part_text(e.text, f.object) for f in e.facts]) for e in read_examples(output, tmp_path)]
    assert labelled == [("Eve owns a mill.", ["amill"]), ("Cy owns a boat.", ["aboat"])]
    assert not shard.parent.exists()
    assert main(command) == 1
    assert "exists" in capsys.readouterr().err


def test_a_sample_to_label_is_spread_over_the_files_and_is_the_same_each_time(tmp_path):
    files = [tmp_path / "Ann.jsonl", tmp_path / "Bo.jsonl"]
    for file in files:
        file.write_text("".join(json.dumps({"text": f"{file.stem} owns {n} mills."}) + "\n" for n in range(20)))

    def sample(size):
        output = tmp_path / f"{size}.jsonl"
        assert main(["label", *map(str, files), "--model=detie", f"--sentences={size}", f"--output={output}"]) == 0
        return [example.text for example in read_examples(output, tmp_path)]

    some, every = sample(10), sample(100)
    assert {text.split()[0] for text in some} == {"Ann", "Bo"}
    assert len(set(every)) == 40
    assert every[:10] == some


@pytest.mark.parametrize("config", [DetieConfig(), UseConfig()])
@pytest.mark.parametrize(("soft", "target"), [(True, 0.4), (False, 1)])
def test_only_a_soft_stage_learns_a_confidence(config, soft, target, tokenizer):
    pair = Query(TEXT, ((0, 3),)), Example(TEXT, "en", (replace(MILL, confidence=0.4),))
    _, (_, targets, *_) = Lessons(config, tokenizer, [Step([pair], 1, True, soft, None)], 0)[0]
    assert targets[targets > 0].min() == pytest.approx(target)


def test_a_sentence_is_tokenised_as_in_a_treebank(monkeypatch):
    for name, share in ("SWAP", 0), ("TOKENISED", 1), ("UNSTOPPED", 0):
        monkeypatch.setattr(variations, f"{name}_SHARE", share)
    text = "Ann's firm didn't pay $4.5 (3%), at 1,200."
    pair = Query(text), Example(text, "en", (fact(text, "Ann's firm | didn't pay | $4.5"),))
    _, varied = VARY(pair, random.Random(0))
    assert varied.text == "Ann 's firm did n't pay $ 4.5 ( 3 % ) , at 1,200 ."
    assert varied.facts == (fact(varied.text, "Ann 's firm | did n't pay | $ 4.5"),)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([pair for example in EXAMPLES for pair in evaluation_pairs(example)]), st.integers(0, 1000))
def test_a_variation_keeps_each_span_on_its_words(pair, seed):
    def letters(query, example):
        """With the capitalised words, which may be swapped, all alike."""
        spans = [*query.subjects, *(span for f in example.facts for span in f.subject + f.predicate + f.object)]
        words = [variations._WORD.sub(lambda m: "X" if m[0].istitle() else m[0], query.text[a:b]) for a, b in spans]
        return ["".join(filter(str.isalnum, text)).replace("X", "") for text in words]

    query, example = VARY(pair, random.Random(seed))
    assert query.text == example.text
    assert letters(query, example) == letters(*pair)
    assert len({part_text(query.text, (place,)) for place in query.subjects}) <= 1
