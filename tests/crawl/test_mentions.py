import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.mentions import SubjectIndex
from crawl.subjects import Subject

NORVALE = Subject("Q1", "Norvale Robotics", ("Norvale", "NVR", "诺维尔公司"))
BIKES = Subject("bikes", "Tern", ("Tern Cycles",), context=("bicycle", "folding frame"))
AIRLINE = Subject("airline", "Tern", context=("flight",))


def found(text, *subjects):
    index = SubjectIndex(Subject(s, s) if isinstance(s, str) else s for s in subjects)
    return [(text[m.start : m.end], m.subject and m.subject.id) for m in index.find(text)]


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("İzmir hosts Norvale.", (12, 19)),
        ("🚁 诺维尔公司位于塔尔图。", (2, 7)),
        ("Große  Cafe\u0301s: Norvale's", (15, 22)),
        ("我们与Norvale合作。", (3, 10)),
    ],
)
def test_offsets_count_code_points(text, span):
    assert [(m.start, m.end) for m in SubjectIndex([NORVALE]).find(text)] == [span]


def test_the_longest_name_wins_and_aliases_are_marked():
    mentions = SubjectIndex([NORVALE, Subject("r", "Robotics")]).find("Norvale Robotics (NVR), or Norvale")
    assert [(m.start, m.subject, m.is_alias) for m in mentions] == [
        (0, NORVALE, False),
        (18, NORVALE, True),
        (27, NORVALE, True),
    ]


def test_a_longer_name_that_cuts_a_word_hides_no_shorter_one():
    assert found("Norvale Labrador", "Norvale", "Norvale Lab") == [("Norvale", "Norvale")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mar", "Marçal opened a shop."),
        ("Mar", "Marc\u0327al and Mar\u0301 and MAR"),
        ("Apple", "an apple a day"),
        ("WHO", "Who is it, and who knows?"),
        ("General Motors", "General motors are cheap."),
        ("AT", "AT&T"),
        ("Don", "Don’t go."),
        ("Brimlow Labs", "Brimlow\nLabs"),
    ],
)
def test_no_mention(name, text):
    assert found(text, name) == []


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Brimlow Labs", "Brimlow\u00a0Labs"),
        ("Brimlow Labs", "Brim\u00adlow \t Labs"),
        ("Brimlow Labs", "BRIMLOW LABS"),
        ("BRIMLOW LABS", "Brimlow Labs"),
        ("brimlow labs", "Brimlow Labs"),
        ("Bank Of Tartu", "Bank of Tartu"),
        ("The Rotors", "the Rotors"),
        ("O'Varnik", "O’Varnik"),
        ("O’Varnik", "O'Varnik"),
        ("Café Ré", unicodedata.normalize("NFD", "Café Ré")),
        (unicodedata.normalize("NFD", "İzmir Café"), "İzmir Café"),
        ("Rolls-Tern", "Rolls‑Tern"),
        ("NVR", "ＮＶＲ"),
        ("伊尔莎·瓦尼克", "伊尔莎・瓦尼克"),
        ("Zap!", "Zap!"),
        ("3M", "3M"),
    ],
)
def test_other_spellings_match(name, written):
    assert found(f"Ask {written} now.", name) == [(written, name)]


def test_a_shared_name_is_given_to_neither():
    (mention,) = SubjectIndex([BIKES, AIRLINE]).find("Tern hired a manager.")
    assert mention.ambiguous
    assert mention.candidates == (AIRLINE, BIKES)


@pytest.mark.parametrize(
    ("text", "owners"),
    [
        ("Tern hired a manager.\nIts Bicycles sell well.", ["bikes"]),
        ("Tern has a folding frame. Tern added a flight.", ["bikes", "airline"]),
        ("Tern grew. It added a flight.\nA bicycle is slower.", ["airline"]),
        ("Tern puts a bicycle on each flight.", [None]),
        ("Tern is flightless.", [None]),
        ("Tern Cycles grew.\nTern hired a manager.", ["bikes", "bikes"]),
        ("E\u0301 " * 30 + "bicycle.\nTern added a flight.", ["airline"]),
    ],
)
def test_the_nearest_context_settles_a_name(text, owners):
    assert [owner for _, owner in found(text, BIKES, AIRLINE)] == owners


def test_a_lone_subject_with_context_needs_it():
    assert found("Tern nests on the shore.", AIRLINE) == [("Tern", None)]


def test_exclude():
    firm = Subject("firm", "Tern", context=("bicycle",), exclude=("seabird",))
    assert found("Tern is a seabird.", firm) == []
    assert found("Tern makes bicycles.\nTern is also a seabird.", firm) == [("Tern", "firm")]
    assert found("Tern is a seabird.", firm, Subject("bird", "Tern")) == [("Tern", "bird")]


def test_the_fingerprint_follows_content_not_order():
    assert SubjectIndex([BIKES, AIRLINE]).fingerprint == SubjectIndex([AIRLINE, BIKES]).fingerprint
    assert SubjectIndex([AIRLINE]).fingerprint != SubjectIndex([Subject("airline", "Tern")]).fingerprint


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("İßς aÉ\u0301\u00ad\u200b\u00a0🚁诺\n", max_size=12), min_size=2, max_size=5))
def test_offsets_survive_any_surroundings(gaps):
    text = "(Norvale Robotics)".join(gaps)
    assert found(text, NORVALE) == [("Norvale Robotics", "Q1")] * (len(gaps) - 1)
