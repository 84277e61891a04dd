import pytest

from crawl.subjects import Subject
from pipelines.linking.statements import Drop
from tests.pipelines.labelled import link, merge, statements


@pytest.mark.parametrize(
    ("written", "how"),
    [("Norvale Robotics", "name"), ("NVR", "alias"), ("Norvale Inc.", "alias"), ("The “Norvale”", "alias")],
)
def test_a_subject_links_by_name_or_alias(written, how):
    [found] = statements(f"{written} makes drones.", f"{written} | makes | drones")
    assert (found.subject_id, found.link, found.unresolved) == ("Q1", how, False)


@pytest.mark.parametrize(
    "subject", ["Norvale's former lawyer", "A fan of Norvale", "Norvale staff", "North Norvale", "A Norvale"]
)
def test_the_whole_phrase_must_be_the_subject(subject):
    linked = link(f"{subject} moved to Riga.", f"{subject} | moved to | Riga")
    assert (linked.statements, linked.dropped) == ([], {Drop.UNLISTED: 1})


def test_two_subjects_in_one_phrase_are_neither():
    assert not statements("Norvale and Brimlow Labs merged in 2020.", "Norvale and Brimlow Labs | merged in | 2020")


def test_a_listed_object_gets_its_edge_from_an_unlisted_subject():
    [found] = statements("Kestrel Capital bought Norvale.", "Kestrel Capital | bought | Norvale")
    assert (found.subject_id, found.object_id, found.link, found.object_link) == (None, "Q1", None, "alias")


def test_buyer_and_price():
    buyer, price = statements(
        "Brimlow Labs was acquired by Norvale Robotics for $4.5 million.",
        "Brimlow Labs | was acquired by | Norvale Robotics",
        "Brimlow Labs | was acquired ~ for | $4.5 million",
    )
    assert (buyer.subject_id, buyer.object_id) == ("Q2", "Q1")
    assert (price.object_number, price.object_unit) == (4_500_000, "$")


def test_a_synonym_keeps_its_words_and_is_no_loop():
    [found] = statements("Norvale Robotics (NVR) opened a lab.", "Norvale Robotics | =synonym | NVR")
    assert (found.subject_id, found.object, found.object_id) == ("Q1", "NVR", None)


def test_a_relation_of_a_subject_to_itself_is_dropped():
    assert link("Norvale hired NVR.", "Norvale | hired | NVR").dropped == {Drop.SELF_REFERENCE: 1}


def test_a_sentence_states_a_claim_once():
    linked = link("Norvale makes the drones.", "Norvale | makes | drones", "Norvale | makes | the drones")
    assert (len(linked.statements), linked.dropped) == (1, {Drop.REPEATED: 1})


def test_an_ambiguous_name_is_given_to_neither_unless_context_settles_it():
    terns = (Subject("bikes", "Tern", context=("bicycle",)), Subject("fund", "Tern", context=("shares",)))
    assert not statements("Tern hired a manager.", "Tern | hired | a manager", subjects=terns)
    [found] = statements("Tern hired a manager. A bicycle is due.", "Tern | hired | a manager", subjects=terns)
    assert found.subject_id == "bikes"


def test_an_ambiguous_object_is_unresolved():
    subjects = (Subject("1", "Tern"), Subject("2", "Tern"), Subject("3", "Norvale"))
    [found] = statements("Norvale sued Tern.", "Norvale | sued | Tern", subjects=subjects)
    assert (found.object_id, found.unresolved) == (None, True)


@pytest.mark.parametrize(
    ("name", "written"),
    [("Brimlow Labs", "Brimlow\xa0Labs"), ("O'Neil", "O’Neil"), ("Marçal", "Marc\u0327al"), ("Zap!", "Zap!")],
)
def test_a_name_links_however_it_is_typed(name, written):
    [found] = statements(f"{written} makes toys.", f"{written} | makes | toys", subjects=[Subject("x", name)])
    assert found.subject_id == "x"


def test_spans_are_code_points_of_the_sentence():
    text = "Intro.\n🚁 诺维尔公司位于塔尔图。"
    [found] = statements(text, "诺维尔公司 | 位于 | 塔尔图", language="zh")
    assert (found.subject_id, found.subject_spans) == ("Q1", ((2, 7),))
    assert text[found.sentence_start :] == found.sentence


@pytest.mark.parametrize(
    ("language", "subject"),
    [
        *(("en", s) for s in ("It", "The company", "The Estonian company", "This plan", "Its founder", "Officials")),
        *(("en", s) for s in ("We", "Some of them", "A spokesman")),
        *(("es", s) for s in ("La empresa", "Ellos", "Su fundador")),
        *(("pt", s) for s in ("A empresa", "Ele", "O seu fundador")),
        *(("de", s) for s in ("Das Unternehmen", "Er", "Diese Firma")),
        *(("zh", s) for s in ("该公司", "他", "公司", "其创始人")),
    ],
)
def test_unresolved_subjects_never_merge_across_pages(language, subject):
    predicate, obj = ("雇用", "90人") if language == "zh" else ("employs", "90 people")
    text, label = f"{subject} {predicate} {obj}.", f"{subject} | {predicate} | {obj}"
    found = [s for url in "ab" for s in statements(text, label, url=url, subjects=(), language=language)]
    assert [fact.unresolved for fact in merge(found)] == [True, True]


@pytest.mark.parametrize("subject", ["US", "The Hague", "My Chemical Romance", "The New York Times", "Drones", "本田"])
def test_names_and_kinds_are_resolved(subject):
    text = f"{subject}雇用工人。" if subject == "本田" else f"{subject} 雇用 工人, as ever and always."
    [found] = statements(text, f"{subject} | 雇用 | 工人", subjects=())
    assert not found.unresolved


@pytest.mark.parametrize(
    ("obj", "unresolved"),
    [
        ("them", True),
        ("the company", True),
        ("its rival", True),
        ("a company", False),
        ("that sales rose again", False),
    ],
)
def test_unresolved_objects(obj, unresolved):
    [found] = statements(f"Norvale named {obj}.", f"Norvale | named | {obj}")
    assert found.unresolved is unresolved
