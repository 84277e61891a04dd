from pathlib import Path

import numpy as np
import pytest
import torch

from soie.corpora.facts import read_examples
from soie.corpora.queries import evaluation_pairs
from soie.extractor import Extractor
from soie.reading import USE_CAUTION
from soie.records import STATUSES, Query
from soie.tokens import with_subject
from soie.torch_runtime import TorchRuntime
from soie.use.config import UseConfig
from soie.use.decoding import decode
from soie.use.model import Use
from soie.use.table import MAX_DISTANCE, TableFilling
from soie.use.tags import Cells, to_tables
from tests.soie.notation import fact, lines, loss_on

ROOT = Path(__file__).parents[2]
TEXT = "Ost, a maker, won gold in 1984 for civil and military radios."
LINES = ["Ost | =description | a maker", "Ost | won | gold", "Ost | won gold in | 1984 | reported"]
LINES += ["Ost | won gold ~ for | civil ~ radios", "Ost | won gold ~ for | military radios"]
FACTS = [fact(TEXT, line) for line in LINES]
SWITCHES = [name for name in UseConfig.__struct_fields__ if getattr(UseConfig(), name) is True]


def round_trip(tokenizer, query, facts, caution=0):
    tokens = with_subject(tokenizer, query, True)
    tags, statuses = to_tables(facts, tokens.words, len(tokens.words))
    tagged = tags.any(-1)
    places = np.insert(np.argwhere(tagged), 0, 0, axis=1)
    cells = Cells(places, np.where(tags[tagged], 30.0, -30.0), np.eye(len(STATUSES))[statuses[tagged]], None)
    return decode(cells, [tokens], caution)[0]


def test_a_fact_whose_status_caution_overrules_loses_confidence(tokenizer):
    facts = [fact(TEXT, LINES[0]), fact(TEXT, LINES[2])]
    reported, doubtful = round_trip(tokenizer, Query(TEXT, ((0, 3),)), facts, USE_CAUTION)
    assert doubtful.status != "asserted"
    assert reported.status == "reported"
    assert doubtful.confidence < 0.7 < reported.confidence


def test_tags_hold_nested_discontinuous_and_one_word_elements(tokenizer):
    found = round_trip(tokenizer, Query(TEXT, ((0, 3),)), FACTS)
    assert sorted((f.object, f.predicate, f.kind, f.status) for f in found) == sorted(
        (f.object, f.predicate, f.kind, f.status) for f in FACTS
    )


def test_a_second_wording_of_a_fact_is_discounted_and_a_list_is_not(tokenizer):
    text = "Ost plans to build and sell small drones."
    stated = ["plans to build | small drones", "plans to ~ sell | small drones", "plans to build | drones"]
    facts = [fact(text, f"Ost | {line}") for line in stated]
    scores = {(f.predicate, f.object): f.confidence for f in round_trip(tokenizer, Query(text, ((0, 3),)), facts)}
    built, sold, shorter = (scores[f.predicate, f.object] for f in facts)
    assert (sold, sorted([built, shorter])) == (pytest.approx(1), pytest.approx([0, 1]))


@pytest.mark.parametrize("path", [ROOT / "corpus/written-zh-es-pt-de.jsonl", ROOT / "../shared/data/facts/dev.jsonl"])
def test_encoding_then_decoding_gives_back_the_corpus(tokenizer, path):
    if not path.exists():
        pytest.skip("the facts corpus is not beside the checkout")
    gold, found = set(), set()
    for query, answer in (pair for example in read_examples(path, ROOT)[::3] for pair in evaluation_pairs(example)):
        for facts, into in (answer.facts, gold), (round_trip(tokenizer, query, answer.facts), found):
            parts = [
                ["".join(query.text[a:b] for a, b in part).replace(" ", "") for part in (f.predicate, f.object)]
                for f in facts
            ]
            into |= {(query, f.kind, f.status, *texts) for f, texts in zip(facts, parts, strict=True)}
    assert len(gold & found) >= 0.97 * len(gold)
    assert len(gold & found) >= 0.95 * len(found)  # Crossing paths add a few.


def test_chosen_cells_score_as_the_equations_do():
    torch.manual_seed(0)
    width, n = 8, 5
    table = TableFilling(UseConfig(table_width=width, attention_width=4))
    words, real = torch.randn(2, n + 2, width), torch.arange(n + 2) < torch.tensor([[n + 2], [n]])
    places, scores = table(words, real, (torch.rand(2, n + 2, n + 2) < 0.5) & real[:, None] & real[..., None])

    row_p, row_m, row_a = table.row.weight.split(table.sizes)
    column_p, column_m, column_a = table.column.weight.split(table.sizes)
    bias_p, _, bias_a = (table.row.bias + table.column.bias).split(table.sizes)
    w_a, w_p = torch.cat([row_a, column_a, table.key.weight], 1), torch.cat([row_p, column_p, table.value.weight], 1)
    for (sentence, i, j), score in zip(places.tolist(), scores, strict=True):
        h = words[sentence][real[sentence]]
        s = torch.cat([table.relevance(torch.tanh(w_a @ torch.cat([h[i], h[j], z]) + bias_a)) for z in h])  # Eq. 6
        c = s.softmax(0) @ h  # Eq. 7
        product = (row_m @ h[i] + table.row.bias[width:-4]) * (column_m @ h[j] + table.column.bias[width:-4])
        added = bias_p + product + table.distance.weight[j - i + MAX_DISTANCE]
        torch.testing.assert_close(
            score, table.output(torch.tanh(w_p @ torch.cat([h[i], h[j], c]) + added))
        )  # Eq. 8, 9
    assert len(places) > 10


@pytest.mark.parametrize("switch", [None, *SWITCHES])
def test_each_ablation_changes_the_network_and_ignores_padding(switch, small_transformer, tokenizer):
    def losses(config):
        torch.manual_seed(0)
        network = Use(small_transformer, config).eval()
        long, short = (with_subject(tokenizer, Query(t, ((0, 3),)), config.subject_query) for t in (TEXT, "Ost news"))
        alone = loss_on(network, [long], [FACTS]) + loss_on(network, [short], [[]])
        return alone.item(), loss_on(network, [short, long], [[], FACTS]).item()

    alone, batched = losses(UseConfig(**{switch: False} if switch else {}))
    assert batched == pytest.approx(alone, rel=1e-4)
    assert (alone != losses(UseConfig())[0]) == bool(switch)


def test_the_network_learns_a_subjects_facts(small_transformer, tokenizer):
    torch.manual_seed(0)
    config = UseConfig(table_width=48)
    network = Use(small_transformer, config).eval()
    small_transformer.requires_grad_(False)
    optimiser = torch.optim.Adam(network.parameters(), 0.005)
    for _ in range(160):
        optimiser.zero_grad()
        loss_on(network, [with_subject(tokenizer, Query(TEXT, ((0, 3),)), True)], [FACTS]).backward()
        optimiser.step()
    [extraction] = Extractor(config, tokenizer, TorchRuntime(network), threshold=0.3).extract([TEXT], ["Ost"])
    assert lines(extraction) == {line.replace(" ~", "") for line in LINES}
