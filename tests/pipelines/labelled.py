"""Pages with their facts written out, run through the real matching, splitting, linking and merging rules."""

from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime

from crawl.mentions import SubjectIndex
from crawl.sentences import split_sentences
from crawl.subjects import Subject
from pipelines.facts.merging import merge_statements
from pipelines.linking.selection import select_sentences
from pipelines.linking.statements import PageText, link_page
from pipelines.store import Recipe, Summary, find_snapshot, publish_tables
from soie.records import Extraction, Fact, Kind, Status

SUBJECTS = (
    Subject("Q1", "Norvale Robotics", ("Norvale", "NVR", "诺维尔公司")),
    Subject("Q2", "Brimlow Labs"),
    Subject("Q3", "Ilse Varnik", ("Varnik",)),
)
SEEN = datetime(2026, 5, 1, tzinfo=UTC)


def parse(sentence, line):
    """`subject | predicate | object [| status]`, with `~` between pieces, `=kind` and `_` for unsaid."""
    subject, predicate, obj, *status = line.split(" | ")
    kind = Kind(predicate[1:]) if predicate.startswith("=") else Kind.RELATION
    parts = []
    for part in (subject, predicate if kind is Kind.RELATION else "_", obj):
        spans, at = [], 0
        for piece in part.split(" ~ ") if part != "_" else ():
            start = sentence.find(piece, at)
            if start < 0:
                return None
            spans.append((start, at := start + len(piece)))
        parts.append(tuple(spans))
    return Fact(kind, Status(*status or ["asserted"]), *parts, confidence=0.9)


def link(text, *lines, url="https://a.example/", subjects=SUBJECTS, language="en"):
    """Each line is a fact of every sentence that holds its words."""
    mentions = SubjectIndex(subjects).find(text) if subjects else ()
    sentences = split_sentences(text, language, mentions)
    assert all(any(parse(sentence.text, line) for sentence in sentences) for line in lines), "a label fits no sentence"
    chosen = select_sentences(sentences, bool(subjects), language)
    extractions = [Extraction(s.text, tuple(filter(None, (parse(s.text, line) for line in lines)))) for s in chosen]
    return link_page(PageText(url, text, language), chosen, extractions, listed=bool(subjects), model="labelled")


def statements(*arguments, **options):
    return link(*arguments, **options).statements


def merge(found):
    by_id = defaultdict(list)
    for statement in found:
        by_id[statement.fact_id].append(statement)
    return [merge_statements(group) for group in by_id.values()]


def publish(output, pages, subjects=SUBJECTS):
    """Publish `{url: (text, *labels)}` as the next run of `output`."""
    found = [s for url, page in pages.items() for s in statements(*page, url=url, subjects=subjects)]
    facts = {fact.fact_id: asdict(fact) | {"first_seen": SEEN, "last_seen": SEEN} for fact in merge(found)}
    previous = find_snapshot(output)
    before = {row["fact_id"]: row for row in previous.read("facts").to_pylist()} if previous else {}
    tables = {
        "facts": list(facts.values()),
        "evidence": [asdict(statement) for statement in found],
        "documents": [
            {"url": url, "text": page[0], "title": f"Page {number}", "language": "en", "state": "ok"}
            for number, (url, page) in enumerate(pages.items(), 1)
        ],
        "changes": [facts[key] | {"change": "added"} for key in facts.keys() - before.keys()]
        + [before[key] | {"change": "retracted"} for key in before.keys() - facts.keys()],
        "subjects": [asdict(subject) | {"subject_id": subject.id} for subject in subjects],
    }
    funnel = {"pages": len(pages), "with_text": len(pages), "evidence": len(found), "facts": len(facts)}
    recipe = Recipe(subjects_fingerprint="listed" if subjects else None)
    return publish_tables(output, tables, summary=Summary(funnel=funnel), recipe=recipe)
