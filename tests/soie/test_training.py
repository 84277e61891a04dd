import gzip
import json
import shutil
from pathlib import Path

import pytest
import torch
from transformers import PreTrainedTokenizerFast

import soie
from pipelines.cli import main
from soie.checkpoint import verify
from soie.corpora.facts import read_examples
from soie.detie.config import DetieConfig
from soie.torch_runtime import load_network
from soie.training import loop
from soie.training.narrowing import narrow
from soie.training.plan import digest, plan
from soie.training.recipe import Recipe, Stage
from soie.use.config import UseConfig

CORPUS = Path(__file__).parents[2] / "corpus"
STAGE = '[[stages]]\ntrain = ["facts.jsonl"]\nepochs = 2\n'


@pytest.fixture
def train(tmp_path, small_transformer, tokenizer):
    """Runs `soie train` on a recipe's first lines, with twelve sentences and a small encoder at hand."""
    small_transformer.save_pretrained(tmp_path / "encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path / "encoder")
    (tmp_path / "facts.jsonl").write_bytes(b"".join((CORPUS / "written-en.jsonl").read_bytes().splitlines(True)[:12]))
    (tmp_path / "text.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Some plain text."}'))

    def run(settings=f"encoder = '{tmp_path}/encoder'", output="out", stages=STAGE, flags=()):
        recipe = tmp_path / "recipe.toml"
        recipe.write_text(f'dev = "facts.jsonl"\nbatch_tokens = 100\nwarmup_steps = 2\n{settings}\n{stages}')
        return main(["train", str(recipe), "--output", str(tmp_path / output), *flags])

    return run


def test_a_run_that_is_killed_resumes_to_the_same_weights(train, tmp_path, monkeypatch, capsys):
    assert train(output="whole") == 0
    save = loop._save

    def save_then_die(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
        patch.setattr(loop, "_save", save_then_die)
        assert train() == 130
    assert train() == 0
    assert "resuming after step 1\n" in capsys.readouterr().out
    whole, resumed = (torch.load(tmp_path / name / "state.pt")["network"] for name in ("whole", "out"))
    torch.testing.assert_close(resumed, whole)

    assert train(stages=STAGE.replace("2", "3")) == 1
    assert "comes from another recipe" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("network", "stored"), [(DetieConfig(), "40ba450e7c1adaeb"), (UseConfig(), "3432ec704b98501b")]
)
def test_a_state_of_version_0_1_still_fits_its_recipe(network, stored, tokenizer, tmp_path):
    stage = Stage((CORPUS / "written-lists-en.jsonl",), epochs=2, sentences=100)
    recipe = Recipe((stage,), Path(), "encoder", network=network)
    assert digest(recipe, plan(recipe, tmp_path, network, tokenizer)).startswith(stored)


def test_only_the_top_layers_learn_and_a_teacher_needs_no_int8(train, tmp_path, small_transformer):
    settings = f"encoder = '{tmp_path}/encoder'\nlayers = 2\ntuned_layers = 1"
    assert train(settings, stages=STAGE.replace("facts.", "f*.") + "variations = true", flags=["--float-only"]) == 0
    assert not (tmp_path / "out" / "int8").exists()
    trained = load_network(
        tmp_path / "out" / "float", verify(tmp_path / "out" / "float")
    ).encoder.transformer.encoder.layer
    torch.testing.assert_close(trained[0].state_dict(), small_transformer.encoder.layer[0].state_dict())
    assert trained[1].output.dense.bias.any()


def test_narrowing_drops_the_units_that_others_can_stand_in_for(small_transformer):
    layer, pieces = small_transformer.eval().encoder.layer[0], torch.randint(1000, (16, 40))
    with torch.no_grad():
        torch.nn.init.normal_(layer.output.dense.weight)
        torch.nn.init.normal_(layer.intermediate.dense.weight, std=0.3)
        layer.intermediate.dense.weight[:24] = layer.intermediate.dense.weight[24]
        before = small_transformer(pieces).last_hidden_state
        narrow(small_transformer, 40, lambda: small_transformer(pieces))
        torch.testing.assert_close(small_transformer(pieces).last_hidden_state, before, atol=0.03, rtol=0)
    assert layer.output.dense.in_features == small_transformer.config.intermediate_size == 40


def test_a_run_resumes_though_the_model_it_started_from_has_since_been_narrowed(train, tmp_path):
    encoder, start = f"encoder = '{tmp_path}/encoder'", f"start_from = '{tmp_path}/shipped/float'"
    assert train(encoder, "shipped", flags=["--float-only"]) == 0
    assert train(start, flags=["--float-only"]) == 0
    shutil.rmtree(tmp_path / "shipped")
    assert train(f"{encoder}\nfeed_forward = 24", "shipped", flags=["--float-only"]) == 0
    assert train(start, stages=STAGE * 2, flags=["--float-only"]) == 0
    for folder, width in (tmp_path / "shipped" / "float", 24), (tmp_path / "out" / "float", 64):
        assert load_network(folder, verify(folder)).encoder.transformer.config.intermediate_size == width


def test_a_finished_run_can_keep_a_share_of_the_weights_it_started_from(train, tmp_path):
    def weights(name):
        return load_network(tmp_path / name / "float", verify(tmp_path / name / "float")).state_dict()

    start = f"start_from = '{tmp_path}/first/float'"
    assert train(output="first", flags=["--float-only"]) == 0
    assert train(start, flags=["--float-only"]) == 0
    before, after = weights("first"), weights("out")
    for _ in range(2):
        assert train(f"{start}\nkeep_start = 0.25", flags=["--float-only"]) == 0
        torch.testing.assert_close(weights("out"), {name: before[name] / 4 + after[name] * 0.75 for name in after})


def test_a_pruned_fixed_slot_model_trains_and_another_starts_from_it(train, tmp_path):
    network = '[network]\narchitecture = "detie"\nhead = "fixed"'
    assert (
        train(f"encoder = '{tmp_path}/encoder'\nvocabulary = 20000\nvocabulary_text = ['text.jsonl.gz']\n{network}")
        == 0
    )
    assert train(f"start_from = '{tmp_path}/out/int8'\n[network]\narchitecture = 'use'", "second") == 0
    for folder in "out/float", "out/int8", "second/float", "second/int8":
        model = soie.load(tmp_path / folder)
        assert model.tokenizer.get_vocab_size() == 20000
        assert model.needs_subject == folder.startswith("second")
        assert model.extract(["Ann owns a shop."], ["Ann"])[0].failure is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("encoder = 'x'\nlayer = 3", "unknown field `layer`"),
        ("encoder = 'x'\nlayers = 0", "layers"),
        ("encoder = 'x'\nkeep_start = 0.5", "`keep_start` needs a trained network"),
        ("", "either `encoder` or `start_from`"),
        ("encoder = 'x'\nvocabulary_text = ['{data}/none.gz']", "no such file"),
        ("encoder = '/no/such/folder'", "cannot load the encoder"),
        ("encoder = ", "recipe.toml"),
    ],
)
def test_a_bad_recipe_gets_one_line(train, capsys, settings, message):
    capsys.readouterr()
    assert train(settings) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_label_may_point_at_a_passage_and_a_bad_span_is_named(tmp_path):
    (tmp_path / "text.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}\n{"text": "Hi. Ann, a pilot."}\n'))
    fact = {"kind": "description", "status": "asserted", "subject": [[0, 3]], "predicate": [], "object": [[5, 12]]}
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"passage": {"file": "text.jsonl.gz", "line": 2, "span": [4, 17]}, "facts": [fact]}))
    assert read_examples(labels, tmp_path)[0].text == "Ann, a pilot."
    labels.write_text("\n" + json.dumps({"text": "Ann", "facts": [fact]}))
    with pytest.raises(soie.SoieError, match=r"line 2: the span \[5, 12\]"):
        read_examples(labels, tmp_path)
