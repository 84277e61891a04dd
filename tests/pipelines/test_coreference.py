import pytest

from crawl.mentions import SubjectIndex
from crawl.sentences import split_sentences
from crawl.subjects import Subject
from pipelines.linking.selection import MAX_DISTANCE, select_sentences
from tests.pipelines.labelled import SUBJECTS, statements

MAKER = ("Norvale is a drone maker.", "Norvale | =description | a drone maker")
STAFF = ("It employs 90 people.", "It | employs | 90 people")
COMPANY = ("The company employs 90 people.", "The company | employs | 90 people")
MOVED = ("She moved to Riga.", "She | moved to | Riga")
RESIGNED = ("Ilse Varnik resigned in May.", "Ilse Varnik | resigned in | May")


def links(*sentences, language="en"):
    labels = [label for sentence in sentences for label in sentence[1:]]
    found = statements(" ".join(sentence[0] for sentence in sentences), *labels, language=language)
    return [statement.subject_id for statement in found if statement.link == "coreference"]


def test_a_pronoun_takes_the_id_and_the_name_and_keeps_its_own_spans():
    _, found = statements(f"{MAKER[0]} {STAFF[0]}", MAKER[1], STAFF[1])
    assert (found.subject_id, found.subject, found.link, found.unresolved) == ("Q1", "Norvale", "coreference", False)
    assert found.subject_spans == ((0, 2),)
    [named] = statements("NVR employs 90 people.", "NVR | employs | 90 people")
    assert named.fact_id == found.fact_id


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        ((MAKER, COMPANY), ["Q1"]),
        ((RESIGNED, MOVED), ["Q3"]),
        (
            (
                (
                    "“Orders have doubled in a year,” said Varnik.",
                    "Orders | have doubled in | a year",
                    "Varnik | said | Orders",
                ),
                ("She added a warning.", "She | added | a warning"),
            ),
            ["Q3"],
        ),
        ((("Norvale was founded in Tartu.", "Norvale | was founded in | Tartu"), STAFF), ["Q1"]),
        ((MAKER, ("It makes sensors.", "It | makes | sensors"), COMPANY), ["Q1", "Q1"]),
        ((("Norvale hired Ilse Varnik.", "Norvale | hired | Ilse Varnik"), COMPANY), ["Q1"]),
        ((("Norvale built a drone.", "Norvale | built | a drone"), COMPANY), ["Q1"]),
        (
            (
                (
                    "Norvale CEO Ilse Varnik resigned in May.",
                    "Norvale | CEO | Ilse Varnik",
                    "Ilse Varnik | =description | Norvale CEO",
                    RESIGNED[1],
                ),
                MOVED,
            ),
            ["Q3"],
        ),
    ],
)
def test_linked(sentences, expected):
    assert links(*sentences) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        (("Norvale sued Brimlow Labs.", "Norvale | sued | Brimlow Labs"), STAFF),
        (("Norvale sued Kestrel Capital.", "Norvale | sued | Kestrel Capital"), COMPANY),
        (("Norvale built a factory.", "Norvale | built | a factory"), STAFF),
        (("Kestrel bought Norvale.", "Kestrel | bought | Norvale"), STAFF),
        (("Norvale's rival grew in May.", "Norvale's rival | grew in | May"), STAFF),
        (("Ilse Varnik met Mara Holt.", "Ilse Varnik | met | Mara Holt"), MOVED),
        (
            ("Norvale grew by half.", "Norvale | grew by | half"),
            ("It was a surprise.", "It | =description | a surprise"),
        ),
        (("While Norvale makes drones, Kestrel sells kites.", "Norvale | makes | drones"), STAFF),
        (("Ilse Varnik hired a manager.", "Ilse Varnik | hired | a manager"), MOVED),
        (("Varnik called it “the best book of a long and busy year”.", "Varnik | called | it"), MOVED),
        (("Unlike her, Ilse Varnik resigned in May.", RESIGNED[1]), MOVED),
        (MAKER, MOVED),
        (RESIGNED, STAFF),
        (RESIGNED, COMPANY),
        (MAKER, ("The city employs 90 people.", "The city | employs | 90 people")),
        (MAKER, ("Rain fell.",), STAFF),
        (MAKER, ("It is clear that sales fell.", "It | is | clear")),
        (MAKER, ("“It employs 90 people,” a rival said.", STAFF[1])),
        (MAKER, ("After Kestrel left, it shrank by half.", "it | shrank by | half")),
        (MAKER, ("Buy two today.", "_ | Buy | two")),
    ],
)
def test_left_unlinked(sentences):
    assert links(*sentences) == []


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        (
            "zh",
            ("诺维尔公司位于塔尔图。", "诺维尔公司 | 位于 | 塔尔图"),
            ("该公司生产无人机。", "该公司 | 生产 | 无人机"),
        ),
        ("zh", ("诺维尔公司位于塔尔图。", "诺维尔公司 | 位于 | 塔尔图"), ("主要生产无人机。", "_ | 主要生产 | 无人机")),
        ("es", ("Norvale fabrica drones.", "Norvale | fabrica | drones"), ("Nació en Tartu.", "_ | Nació en | Tartu")),
        ("pt", ("Norvale faz drones.", "Norvale | faz | drones"), ("Ela vende motores.", "Ela | vende | motores")),
        (
            "de",
            ("Norvale baut Drohnen.", "Norvale | baut | Drohnen"),
            ("Die Firma liegt in Tartu.", "Die Firma | liegt in | Tartu"),
        ),
    ],
)
def test_other_languages(language, first, second):
    assert links(first, second, language=language) == ["Q1"]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("Holt", "Ms. Holt", MOVED), ("Coral Beauty", "The Coral Beauty", STAFF), ("Mara Holt", "Mara Holt", MOVED)],
)
def test_a_title_or_an_article_tells_a_person_from_a_thing(name, first, second):
    text, label = f"{first} arrived in May. ", f"{name} | arrived in | May"
    other = STAFF if second is MOVED else MOVED
    assert len(statements(text + second[0], label, second[1], subjects=[Subject("x", name)])) == 2
    assert len(statements(text + other[0], label, other[1], subjects=[Subject("x", name)])) == 1


def test_the_german_you_and_they_are_no_anaphors():
    first = ("Norvale baut Drohnen.", "Norvale | baut | Drohnen")
    assert not links(first, ("Hier kaufen Sie Motoren.", "Sie | kaufen | Motoren"), language="de")
    assert not links(first, ("Hier kaufen sie Motoren.", "sie | kaufen | Motoren"), language="de")


def test_a_command_has_no_unsaid_subject():
    first = ("Norvale faz drones.", "Norvale | faz | drones")
    assert not links(first, ("Compre um motor.", "_ | Compre | um motor"), language="pt")


def test_an_unsaid_subject_after_speech_or_after_another_subject_is_left_alone():
    said = ("诺维尔公司表示，行业要转型。", "诺维尔公司 | 表示 | 行业要转型")
    based = ("诺维尔公司位于塔尔图。", "诺维尔公司 | 位于 | 塔尔图")
    assert not links(said, ("推进创新。", "_ | 推进 | 创新"), language="zh")
    assert not links(based, ("市政府开会，决定修路。", "_ | 决定 | 修路"), language="zh")


@pytest.mark.parametrize("language", ["fr", "de", "pt", "zh", None])
def test_a_wrong_guess_at_the_language_loses_nothing(language):
    assert links(MAKER, STAFF, language=language) == ["Q1"]


def test_only_a_short_unbroken_run_after_a_mention_goes_to_the_model():
    text = "It rained. Norvale grew. " + "It grew. " * 9 + "NVR shrank. Sales fell. It shrank."
    sentences = split_sentences(text, "en", SubjectIndex(SUBJECTS).find(text))
    chosen = [sentence.text for sentence in select_sentences(sentences, True, "en")]
    assert chosen == ["Norvale grew.", *["It grew."] * MAX_DISTANCE, "NVR shrank."]
    assert select_sentences(sentences, False) == sentences
