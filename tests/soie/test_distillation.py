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
from soie.records import Example, Query, Status
from soie.scoring.exact import part_text
from soie.training import teachers
from soie.training.lessons import Lessons
from soie.training.plan import Step
from soie.use.config import UseConfig
from tests.soie.notation import fact

EXAMPLES = read_examples(Path(__file__).parents[2] / "corpus" / "written-en-news.jsonl", Path())
VARY = variations.Variations(example.text for example in EXAMPLES)
TEXT = "Ann owns a mill and a shop."
MILL, SHOP = (fact(TEXT, f"Ann | owns | a {what}") for what in ("mill", "shop"))


def test_teachers_are_averaged_and_the_surest_gives_the_status():
    first = [replace(MILL, confidence=0.5), replace(SHOP, confidence=0.5)]
    second = [replace(MILL, confidence=0.9, status=Status.REPORTED)]
    assert teachers.consensus([first, second], 0.3) == [replace(MILL, confidence=0.7, status=Status.REPORTED)]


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
