from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soie.batching import batches_by_length
from soie.records import Query
from soie.subjects import occurrences
from soie.tokens import Segment, tokenise, with_subject
from soie.wording import phrase, predicate_phrase
from soie.words import split_words
from tests.soie.notation import fact


def test_numbers_and_negations_are_not_cut():
    text = "Ann's firm didn't pay $4.5m, 于2014年。"
    words = [text[start:end] for start, end in split_words(text)]
    assert words == ["Ann", "'", "s", "firm", "didn't", "pay", "$", "4.5m", ",", "于", "2014", "年", "。"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(), max_size=40))
def test_any_text_gives_ordered_words_that_point_at_its_pieces(tokenizer, text):
    tokens = tokenise(tokenizer, text)
    assert all(before[1] <= after[0] for before, after in pairwise(tokens.words))
    assert all(1 <= first <= last < len(tokens) for first, last, *_ in tokens.features)


@pytest.mark.parametrize("text", ["Москва", "القاهرة", "東京タワー", "กรุงเทพ", "दिल्ली", "Αθήνα", "서울", "<s> </s>"])
def test_the_pruned_vocabulary_spells_other_scripts(tokenizer, text):
    special = {tokenizer.token_to_id(piece) for piece in ("<unk>", "<pad>")}
    assert not special & set(tokenise(tokenizer, text).pieces)


def test_the_subject_goes_in_front_and_is_marked_in_the_sentence(tokenizer):
    tokens = with_subject(tokenizer, Query("Paris is near London.", ((14, 20),)), in_front=True)
    pieces = [tokenizer.id_to_token(piece) for piece in tokens.pieces]
    assert pieces == ["<s>", "▁London", "</s>", "▁Paris", "▁is", "▁near", "▁London", ".", "</s>"]
    assert tokens.segments.tolist() == [0, Segment.QUERY, Segment.QUERY, 0, 0, 0, Segment.MENTION, 0, 0]
    assert pieces[tokens.features[0, 0]] == "▁Paris"


def test_a_name_occurs_only_as_whole_words():
    assert occurrences("Mar met Marçal and Mar's dog.", ["Mar", " "]) == ((0, 3), (19, 22))


@settings(derandomize=True)
@given(st.lists(st.integers(1, 300)), st.integers(1, 1000), st.sampled_from([0.0, 0.2, 1.0]))
def test_batches_hold_everything_once_within_the_budget(lengths, budget, max_padding):
    batches = batches_by_length(lengths, budget, max_padding)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        sizes = [lengths[index] for index in batch]
        assert len(batch) == 1 or len(batch) * max(sizes) <= budget
        assert min(sizes) >= max(sizes) * (1 - max_padding)


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("In 1984 she won the Cup.", "she | In ~ won the Cup | 1984", "won the Cup in"),
        ("Ost was founded there by Ann.", "Ost | was founded ~ by | Ann", "was founded by"),
        ("the town in which Ann was born", "Ann | in ~ was born | the town", "was born in"),
        ("Ann turned the offer down.", "Ann | turned ~ down | the offer", "turned … down"),
        ("Ost wurde in Bern gegründet.", "Ost | wurde in ~ gegründet | Bern", "wurde in … gegründet"),
        ("2014 wurde Ost gegründet.", "Ost | wurde ~ gegründet | 2014", "wurde gegründet"),
        ("En 1990 ganó la copa.", "_ | En ~ ganó la copa | 1990", "ganó la copa en"),
        ("青岚于2014年创立", "青岚 | 于 ~ 创立 | 2014年", "于…创立"),
        ("Ann, a pilot", "Ann | =description | a pilot", ""),
    ],
)
def test_a_predicate_is_shown_in_reading_order(text, line, expected):
    assert predicate_phrase(text, fact(text, line)) == expected


def test_pieces_are_joined_as_their_script_does():
    assert phrase("civil and military sensors", ((0, 5), (19, 26))) == "civil sensors"
    assert phrase("民用和军用传感器", ((0, 2), (5, 8))) == "民用传感器"
