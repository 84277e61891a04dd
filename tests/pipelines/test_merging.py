import pickle
from dataclasses import replace
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.facts import merging
from pipelines.facts.merging import Tally, merge_statements
from pipelines.facts.sources import sketch
from pipelines.facts.values import Value, typed_value
from soie.records import Kind
from tests.pipelines.labelled import merge, statements

STORY = (
    "Norvale makes drones. The maker told a trade fair in Riga that orders had doubled since the spring, and that "
    "a second line would open before the winter. Farmers and foresters buy most of its output, while coast guards "
    "around the Baltic have begun trials of a larger model."
)


def stated(label, url="https://a.example/", **options):
    """The statements of a sentence made of the label's own words."""
    return statements(" ".join(label.split(" | ")[:3]) + ".", label, url=url, **options)


def test_three_names_on_three_sites_are_one_fact_with_three_sources():
    names = ("Norvale", "NVR", "Norvale Robotics")
    [fact] = merge(
        s for n, name in enumerate(names) for s in stated(f"{name} | makes | drones", f"https://{n}.example/")
    )
    assert (fact.subject, fact.evidence_count, fact.source_count) == ("Norvale Robotics", 3, 3)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Norvale | makes | drones", "NVR | Makes | the  Drones"),
        ("Norvale | won the Cup in | 1984", "Norvale | won Cup in | 1984"),
        ("Norvale | opened on | 3 May 2021", "Norvale | opened on | May 3, 2021"),
        ("Norvale | didn’t buy | Kestrel | negated", "Norvale | did not buy | “Kestrel” | negated"),
        ("The Kestrel Fund | bought | Norvale", "KESTREL FUND | bought | NVR"),
    ],
)
def test_one_claim(one, other):
    assert len(merge(stated(one) + stated(other))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Norvale | owns | Brimlow Labs", "Norvale | owns | Brimlow Labs | negated"),
        ("Norvale | owns | Brimlow Labs", "Norvale | owns | Brimlow Labs | reported"),
        ("Norvale | owns | Brimlow Labs", "Norvale | owned | Brimlow Labs"),
        ("Norvale | owns | Brimlow Labs", "Brimlow Labs | owns | Norvale"),
        ("Norvale | sells | vitamin A", "Norvale | sells | vitamin"),
        ("Norvale | uses | C++", "Norvale | uses | C#"),
        ("Norvale | paid | $4.5 million", "Norvale | paid | $45 million"),
        ("Norvale | bought | Q2", "Norvale | bought | Brimlow Labs"),
    ],
)
def test_two_claims(one, other):
    assert len(merge(stated(one) + stated(other))) == 2


def test_a_chinese_article_does_not_split_a_claim():
    labels = ("诺维尔公司 | =description | 一家制造商", "诺维尔公司 | =description | 制造商")
    assert len(statements("诺维尔公司是一家制造商。", *labels, language="zh")) == 1


def test_a_description_in_the_past_is_another_claim():
    texts = ("Norvale is a maker.", "Norvale, a maker, grew.", "Norvale was a maker.")
    facts = merge(s for text in texts for s in statements(text, "Norvale | =description | a maker"))
    assert [(fact.predicate, fact.evidence_count) for fact in facts] == [("", 2), ("was", 1)]


def test_the_commonest_wording_stands():
    labels = ["Norvale Robotics | makes | the drones", "NVR | makes | drones", "NVR | makes | drones"]
    [fact] = merge(statement for label in labels for statement in stated(label))
    assert (fact.subject, fact.object) == ("NVR", "drones")


def sources(pages):
    [fact] = merge(s for url, text in pages for s in statements(text, "Norvale | makes | drones", url=url))
    return fact.evidence_count, fact.source_count


def test_a_wire_story_on_twenty_sites_is_one_source():
    copies = [(f"https://{n}.example/", f"By the desk of paper {n}.\n{STORY}\nMore on page {n}.") for n in range(20)]
    assert sources(copies) == (20, 1)
    assert (
        sources([*copies, ("https://own.example/", "We toured a hangar full of rotors. Norvale makes drones.")])[1] == 2
    )


def test_a_site_is_one_source_and_a_local_file_is_its_own():
    texts = (STORY, "We toured a hangar full of rotors. Norvale makes drones.")
    assert sources(zip(("https://a.example/1", "https://www.a.example/2"), texts, strict=True)) == (2, 1)
    assert sources(zip(("file:///1.txt", "file:///2.txt"), texts, strict=True)) == (2, 2)


VARIANTS = [s for name in ("NVR", "Norvale") for s in stated(f"{name} | makes | drones")]
PAGES = st.builds(
    lambda base, site, story, score: replace(
        base, url=f"https://{site}.example/", story=sketch(story), confidence=score
    ),
    st.sampled_from(VARIANTS),
    st.integers(0, 9),
    st.sampled_from([STORY, STORY[:150], STORY[100:], "other words on a page"]),
    st.floats(0, 1),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(PAGES, max_size=8), min_size=1, max_size=5).filter(any), st.randoms())
def test_any_split_and_order_gives_the_same_fact(groups, random):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(merging, "MAX_WITNESSES", 3)
        whole = merge_statements(statement for group in groups for statement in group)
        tallies = [pickle.loads(pickle.dumps(reduce(Tally.add, reversed(group), Tally()))) for group in groups]
        random.shuffle(tallies)
        assert reduce(Tally.merge, tallies).fact() == whole


def test_a_hot_fact_keeps_a_small_tally():
    tally = Tally()
    for number in range(5000):
        tally.add(replace(VARIANTS[0], url=f"https://{number}.example/"))
    assert len(tally.witnesses) <= 2 * merging.MAX_WITNESSES
    assert (tally.fact().evidence_count, tally.fact().source_count) == (5000, 1)


@pytest.mark.parametrize(
    ("language", "predicate", "text", "value"),
    [
        ("en", "opened in", "2014", Value(date="2014")),
        ("en", "opened in", "May 2021", Value(date="2021-05")),
        ("en", "opened on", "Sept. 3, 2019", Value(date="2019-09-03")),
        ("en", "opened on", "25/12/2019", Value(date="2019-12-25")),
        ("zh", "于…创立", "2014年", Value(date="2014")),
        ("es", "nació", "el 3 de mayo de 1970", Value(date="1970-05-03")),
        ("pt", "abriu em", "maio de 2021", Value(date="2021-05")),
        ("de", "öffnete am", "3. Mai 2021", Value(date="2021-05-03")),
        ("de", "öffnete am", "01.02.2021", Value(date="2021-02-01")),
        ("en", "employs", "1,990 people", Value(number=1990, unit="people")),
        ("en", "flies at", "2000 m", Value(number=2000, unit="m")),
        ("en", "grew by", "12.5%", Value(number=12.5, unit="%")),
        ("en", "paid", "€2 billion", Value(number=2e9, unit="€")),
        ("de", "zahlte", "1,5 Billionen Euro", Value(number=1.5e12, unit="Euro")),
        ("es", "pagó", "4,5 millones de euros", Value(number=4.5e6, unit="euros")),
        ("zh", "融资", "3.5亿美元", Value(number=3.5e8, unit="美元")),
        *(
            ("en", "has", text, Value())
            for text in (
                "01/02/2024",
                "2010-11",
                "3 May",
                "44 BC",
                "about 90",
                "1,5 km",
                "2000",
                "$4.5m",
                "3M",
                "1990s",
            )
        ),
        *(("zh", "有", text, Value()) for text in ("90多人", "5月", "3千人", "20世纪", "2003年初", "5G基带", "5G")),
    ],
)
def test_typed_values(language, predicate, text, value):
    assert typed_value(text, Kind.RELATION, predicate, language) == value
