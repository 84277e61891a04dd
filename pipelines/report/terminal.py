"""Facts as lines of a terminal."""

import os
import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING

from pipelines.cli import one_line
from pipelines.report.labels import counted, predicate_label
from pipelines.report.listing import Listing, Row, Section
from soie.records import Status

if TYPE_CHECKING:
    from pipelines.report.why import Step


class Style(StrEnum):
    BOLD = "1"
    DIM = "2"
    HEADING = "1;4"
    PREDICATE = "36"
    WARNING = "1;33"


def styled(text: str, style: Style) -> str:
    """Control characters in a page's text never reach the terminal."""
    plain = text if text.isprintable() else one_line(text)
    return f"\x1b[{style}m{plain}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else plain


def claim_line(fact: Row) -> str:
    status = "" if fact["status"] == Status.ASSERTED else styled(f"[{fact['status'].upper()}] ", Style.WARNING)
    parts = (
        styled(fact["subject"] or "(unsaid)", Style.BOLD),
        styled(predicate_label(fact["kind"], fact["predicate"]), Style.PREDICATE),
        styled(fact["object"], Style.BOLD),
    )
    return status + " → ".join(parts)


def listing_lines(listing: Listing) -> Iterator[str]:
    for section in listing.sections:
        yield from _section_lines(section)
    shown = sum(len(section.facts) for section in listing.sections)
    whole = f"{counted(listing.facts, 'fact')} about {counted(listing.subjects, 'subject')}"
    yield whole if shown == listing.facts else f"{shown:,} of {whole}. Name a subject, or raise --limit, for more."


def _section_lines(section: Section) -> Iterator[str]:
    """Facts that come from one sentence stand together above it, at the rank of the best of them."""
    notes = [section.subject_id] if section.subject_id not in (None, section.name) else []
    part = f"{len(section.facts):,} of " if len(section.facts) < section.total else ""
    notes.append(part + counted(section.total, "fact"))
    name = section.name or "Unresolved (a pronoun, or a phrase that names nothing off its page)"
    yield f"{styled(name, Style.HEADING)}  {styled(' · '.join(map(str, notes)), Style.DIM)}"
    places: dict[tuple[str, ...], int] = {}
    for fact in section.facts:
        places.setdefault(_origin(fact), len(places))
    for origin, facts in groupby(sorted(section.facts, key=lambda fact: places[_origin(fact)]), _origin):
        yield from (f"  {claim_line(fact)}  {styled(_support(fact), Style.DIM)}" for fact in facts)
        yield from (f"      {styled(line, Style.DIM)}" for line in origin)
    yield ""


def _origin(fact: Row) -> tuple[str, ...]:
    return (f"“{fact['evidence']['sentence']}”", fact["evidence"]["url"]) if fact["evidence"] else ()


def _support(fact: Row) -> str:
    notes = [f"{fact['confidence']:.2f}"]
    if fact["evidence_count"] > 1:
        notes.append(f"{counted(fact['evidence_count'], 'statement')}, {counted(fact['source_count'], 'source')}")
    if fact["evidence"] and fact["evidence"]["link"] == "coreference":
        notes.append("by coreference")
    if fact["unresolved"]:
        notes.append("unresolved")
    return f"({', '.join(notes)})"


def trace_lines(steps: Sequence["Step"]) -> Iterator[str]:
    """The verdict, the stages on the way to it, then each sentence with its facts."""
    *passed, last = steps
    verdict = f"Not lost: {last.note}." if last.passed else f"Lost at {last.stage}: {last.note}."
    yield styled(verdict, Style.BOLD if last.passed else Style.WARNING)
    yield from (styled(f"  passed {step.stage}: {step.note}", Style.DIM) for step in passed)
    for sentence in last.sentences:
        yield ""
        yield f"“{one_line(sentence.sentence)}”"
        for fate, fact in sentence.facts:
            yield f"  {claim_line(fact)}  " + styled(f"({fact['confidence']:.2f}, {fate})", Style.DIM)
        if not sentence.facts:
            yield styled(f"  {sentence.failure or 'the model gave no fact'}", Style.DIM)
