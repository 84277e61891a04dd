from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from soie.detie.config import DetieConfig
from soie.detie.decoding import best_masks, log_softmax
from soie.detie.masks import CONTEXT, LABELS, contexts, to_mask, to_spans
from soie.detie.matcher import match, smooth_iou
from soie.detie.model import Detie
from soie.extractor import Extractor
from soie.tokens import tokenise
from soie.torch_runtime import TorchRuntime
from soie.words import split_words
from tests.soie.notation import fact, lines, loss_on

TEXT = "Ann and Bob never sold civil or military radios."
LINES = [
    f"{who} | never sold | {what} | negated" for who in ("Ann", "Bob") for what in ("civil ~ radios", "military radios")
]
FACTS = [fact(TEXT, line) for line in LINES]
HEADS = [DetieConfig(dropout=0), DetieConfig(head="fixed", slots=20, foreground_weight=2, dropout=0)]


def test_a_discontinuous_fact_survives_its_mask():
    words = split_words(TEXT)
    assert to_spans(to_mask(FACTS[0], words).tolist(), words) == (FACTS[0].subject, FACTS[0].predicate, FACTS[0].object)


def test_smooth_iou_leaves_out_the_background():
    predicted = torch.tensor([[[0.5, 0.5, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0]]])
    assert smooth_iou(predicted, torch.tensor([[1, 3, 0]])).item() == pytest.approx(1.5 / (1.5 + 2 - 1.5))


def test_matching_follows_overlap_and_stays_within_an_anchor():
    gold = torch.tensor([[1, 2, 3, 0], [1, 2, 0, 3], [0, 1, 2, 3]])
    predicted = torch.nn.functional.one_hot(gold[[1, 0, 0]], LABELS).float()
    rows, facts = match(predicted, torch.tensor([5, 5, 7]), gold, torch.tensor([5, 5, 7]))
    assert dict(zip(rows.tolist(), facts.tolist(), strict=True)) == {0: 1, 1: 0, 2: 2}


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 5))
def test_viterbi_finds_the_likeliest_of_all_masks(seed, count):
    chance = np.random.default_rng(seed)
    masks, steps = (chance.normal(size=(1, 5, *shape)).astype("float32") for shape in [(LABELS,), (CONTEXT, LABELS)])
    every = np.array(list(product(range(LABELS), repeat=count)))
    logits = masks[0, :count] + np.einsum("mwc,wcl->mwl", contexts(every)[:, :-1], steps[0, :count])
    chances = np.take_along_axis(log_softmax(logits), every[..., None], -1).sum((1, 2))
    labels, score = best_masks(masks, steps, np.array([count]))
    assert np.exp(chances).sum() == pytest.approx(1, abs=1e-4)
    assert labels[0, :count].tolist() == every[chances.argmax()].tolist()
    assert score[0] == pytest.approx(chances.max(), abs=1e-4)


@pytest.mark.parametrize("config", HEADS, ids=lambda config: config.head)
def test_the_loss_ignores_the_order_of_facts_and_the_padding(config, small_transformer, tokenizer):
    network = Detie(small_transformer, config).eval()
    long, short = tokenise(tokenizer, TEXT), tokenise(tokenizer, "Read more")
    alone = loss_on(network, [long], [FACTS]) + loss_on(network, [short], [[]])
    assert loss_on(network, [short, long], [[], FACTS[::-1]]).item() == pytest.approx(alone.item(), rel=1e-4)


@pytest.mark.parametrize("config", HEADS, ids=lambda config: config.head)
def test_both_heads_learn_facts_that_share_their_words(config, small_transformer, tokenizer):
    torch.manual_seed(0)
    network = Detie(small_transformer, config).eval()
    small_transformer.requires_grad_(False)
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        loss_on(network, [tokenise(tokenizer, TEXT)], [FACTS]).backward()
        optimiser.step()
    [extraction] = Extractor(config, tokenizer, TorchRuntime(network), threshold=0.3).extract([TEXT])
    assert lines(extraction) == {line.replace(" ~", "") for line in LINES}
