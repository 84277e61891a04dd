import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import onnx
import pytest
import torch

import soie
from soie.checkpoint import INT8_WEIGHTS, MANIFEST, TOKENIZER, locate, seal, verify
from soie.corpora.facts import read_examples
from soie.corpora.queries import evaluation_pairs
from soie.records import Failure, Query, SoieError
from soie.torch_runtime import TorchRuntime, load_network
from tests.soie.notation import lines

CORPUS = Path(__file__).parents[2] / "corpus"


def queries_for(extractor, count):
    examples = [
        e
        for name in ("en", "zh-es-pt-de")
        for e in read_examples(CORPUS / f"written-{name}.jsonl", CORPUS)[: count // 2]
    ]
    if extractor.needs_subject:
        return [query for example in examples for query, _ in evaluation_pairs(example)[:1]]
    return [Query(example.text) for example in examples]


class Watched:
    """The real runtime, which notes its batches and fails on those that hold a poisoned length."""

    def __init__(self, runtime, poison=None):
        self.runtime, self.poison, self.batches = runtime, poison, []

    def __getattr__(self, name):
        return getattr(self.runtime, name)

    def __call__(self, sentences, floor):
        self.batches.append([len(tokens) for tokens in sentences])
        if any(tokens.words[0] == self.poison for tokens in sentences):
            raise MemoryError
        return self.runtime(sentences, floor)


@pytest.mark.parametrize("model", ["detie", "use"])
def test_facts_do_not_depend_on_the_batch(model, request):
    extractor = request.getfixturevalue(model)
    queries = queries_for(extractor, 80)
    together = extractor.answer(queries)
    assert sum(len(extraction.facts) for extraction in together) > 60
    for query, batched in zip(queries, together, strict=True):
        [alone] = extractor.answer([query])
        assert lines(alone) == lines(batched)
        assert [f.confidence for f in alone.facts] == pytest.approx([f.confidence for f in batched.facts], abs=2e-4)


@pytest.mark.parametrize("threshold", [0.1, 0.55, 0.9])
def test_the_slots_that_a_threshold_skips_hold_none_of_its_facts(detie, threshold):
    queries, strict = queries_for(detie, 80), replace(detie, threshold=threshold)
    for kept, every in zip(strict.answer(queries), replace(detie, threshold=0).answer(queries), strict=True):
        assert lines(kept) == lines(replace(every, facts=[f for f in every.facts if f.confidence >= threshold]))
    batches = [list(batch.values()) for batch in detie.batches(queries)[0]]
    rows = [sum(len(detie.runtime(batch, floor)[1]) for batch in batches) for floor in (strict.floor, -100)]
    assert rows[0] < rows[1] or threshold < 0.5


def test_a_model_of_format_1_gives_the_same_facts(detie, tmp_path):
    network = onnx.load(locate("detie") / INT8_WEIGHTS)
    [floor] = [given for given in network.graph.input if given.name == "floor"]
    network.graph.input.remove(floor)
    network.graph.initializer.append(onnx.helper.make_tensor("floor", onnx.TensorProto.FLOAT, [], [-2.0]))
    onnx.save(network, tmp_path / INT8_WEIGHTS)
    shutil.copy(locate("detie") / TOKENIZER, tmp_path)
    seal(tmp_path, msgspec.structs.replace(verify("detie"), format_version=1), INT8_WEIGHTS)
    queries = queries_for(detie, 20)
    assert list(map(lines, soie.load(tmp_path).answer(queries))) == list(map(lines, detie.answer(queries)))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("model", ["detie", "use"])
def test_the_dequantised_network_agrees_with_the_int8_one(model, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    from soie.onnx_runtime import OnnxRuntime

    network = load_network(locate(model), verify(model))
    int8 = replace(soie.load(model), runtime=OnnxRuntime(locate(model) / INT8_WEIGHTS, 2))
    floats = replace(int8, runtime=TorchRuntime(network.cuda().half() if device == "cuda" else network))
    queries = queries_for(int8, 40)
    ours, theirs = ({(n, line) for n, e in enumerate(x.answer(queries)) for line in lines(e)} for x in (int8, floats))
    assert len(ours & theirs) >= 0.9 * len(ours | theirs) > 20


def test_one_failing_sentence_of_64_leaves_63_results(detie):
    texts = [f"Anna Berg owns {number} shops." for number in range(10, 73)] + ["Peter Berg owns 10 shops."]
    extractions = replace(detie, runtime=Watched(detie.runtime, poison=(0, 5))).extract(texts)
    assert [extraction.failure for extraction in extractions] == [None] * 63 + [Failure.MODEL_ERROR]
    assert all(extraction.facts for extraction in extractions[:63])


def test_the_token_budget_holds_and_a_repeated_sentence_runs_once(detie):
    watched = Watched(detie.runtime)
    texts = [f"Shop {number % 200} closed." for number in range(1000)] + [f"{n} big shops and " * 45 for n in range(3)]
    assert not any(extraction.failure for extraction in replace(detie, runtime=watched).extract(texts))
    assert sum(map(len, watched.batches)) == 203
    assert max(len(batch) * max(batch) for batch in watched.batches) <= watched.batch_tokens


@pytest.mark.parametrize("words", [300, 3000])
def test_an_overlong_sentence_is_counted_and_never_cut(detie, words):
    [extraction] = detie.extract(["word " * words + "Norvale owns Brimlow Labs"])
    assert (extraction.facts, extraction.failure) == ((), Failure.TOO_LONG)


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "\x00", ".", "\ud83d", "🚁"])
def test_text_that_says_nothing_has_no_facts(detie, text):
    assert detie.extract([text]) == [soie.Extraction(text)]


@pytest.mark.parametrize("model", ["detie", "use"])
def test_subjects_select_facts_and_a_leading_article_does_not_matter(model, request):
    texts = ["The Louvre opened in 1793 and Anna Berg owns a shop.", "Nobody is named here."]
    found = request.getfixturevalue(model).extract(texts, subjects=["Louvre"])
    assert [{line.removeprefix("The ") for line in lines(e)} for e in found] == [{"Louvre | opened in | 1793"}, set()]


def test_misuse_is_named(detie, use):
    with pytest.raises(TypeError, match="lists of strings"):
        detie.extract("One sentence.")
    with pytest.raises(SoieError, match="needs a subject"):
        use.extract(["One sentence."])
    with pytest.raises(SoieError, match="between 0 and 1"):
        soie.load(min_confidence=50)
    with pytest.raises(SoieError, match="no model at 'detei': give detie, use"):
        soie.load("detei")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (INT8_WEIGHTS, lambda content: content[: len(content) // 2], "model.onnx is damaged"),
        (MANIFEST, lambda content: content[:50], "manifest.json is damaged"),
        (MANIFEST, lambda content: json.dumps({"format_version": 3}).encode(), "needs a newer soie"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, damage, message):
    folder = shutil.copytree(locate("detie"), tmp_path / "model")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(SoieError, match=message):
        soie.load(folder)


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU runs on torch")
def test_inference_imports_neither_torch_nor_beam():
    code = "import soie, sys; soie.load().extract(['Ann owns it.']); print({'torch', 'apache_beam'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("model", ["detie", "use"])
def test_a_shipped_model_is_small_and_has_a_card(model):
    assert sum(file.stat().st_size for file in locate(model).iterdir()) < 50e6
    assert (locate(model) / "README.md").is_file()
