"""The rules of replacement: what a page's row becomes, given its stored row and this run's attempts."""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from crawl.records import Reason
from pipelines.store import State

NEVER = datetime.min.replace(tzinfo=UTC)


class Capture(Struct, frozen=True, gc=False):
    """A row of `documents` without its text, or one attempt at the page.

    An attempt that is `ok` and has no `text_hash` confirms the stored text: a 304, or the same bytes again.
    """

    url: str
    final_url: str | None = None
    title: str | None = None
    language: str | None = None
    published_at: datetime | None = None
    captured_at: datetime | None = None
    text_hash: str | None = None
    extractor: str | None = None
    state: str = State.OK
    reason: str | None = None
    detail: str | None = None
    archive_path: str | None = None
    archive_offset: int | None = None
    etag: str | None = None
    last_modified: str | None = None
    body_hash: str | None = None


class Outcome(StrEnum):
    NEW = "pages_new"
    CHANGED = "pages_changed"
    UNCHANGED = "pages_unchanged"
    GONE = "pages_gone"
    FAILED = "pages_failed"


def revise(stored: Capture | None, attempts: Sequence[Capture]) -> tuple[Capture, Outcome]:
    """The latest capture or removal decides. A failure removes nothing, and only marks the text as stale."""
    attempts = [_confirmed(stored, a) if a.state == State.OK and not a.text_hash else a for a in attempts]
    answers = sorted((a for a in attempts if a.state != State.FAILED), key=_order)
    failures = sorted((a for a in attempts if a.state == State.FAILED), key=_order)
    known = [stored] if stored and stored.state != State.FAILED else []
    if not answers and not known:
        return failures[-1], Outcome.FAILED

    latest = max([*reversed(answers), *known], key=lambda capture: _order(capture)[:2])  # A tie goes to the first.
    failures = [failure for failure in failures if failure.reason != Reason.REVISIT]
    if failures and latest.text_hash and _is_later(failures[-1], latest, answered=bool(answers)):
        latest = replace(latest, state=State.STALE, reason=failures[-1].reason, detail=failures[-1].detail)
    if failures and not answers:
        return latest, Outcome.FAILED
    if latest.state == State.GONE:
        return latest, Outcome.GONE
    if not stored or not stored.text_hash:
        return latest, Outcome.NEW
    return latest, Outcome.UNCHANGED if reads_the_same(stored, latest) else Outcome.CHANGED


def reads_the_same(before: Capture, after: Capture) -> bool:
    """Whether the evidence of one holds for the other. The language decides where sentences end."""
    return (before.text_hash, before.language) == (after.text_hash, after.language)


def _confirmed(stored: Capture | None, attempt: Capture) -> Capture:
    if not stored or not stored.text_hash:
        return replace(attempt, state=State.FAILED, detail="no earlier text is stored")
    if attempt.reason == Reason.NOT_MODIFIED:
        return replace(stored, captured_at=attempt.captured_at, state=State.OK, reason=None, detail=None)
    parsed = ("title", "language", "published_at", "text_hash", "extractor")
    return replace(attempt, **{name: getattr(stored, name) for name in parsed})


def _is_later(failure: Capture, capture: Capture, answered: bool) -> bool:
    return failure.captured_at > (capture.captured_at or NEVER) if failure.captured_at else not answered


def _order(capture: Capture) -> tuple[datetime, bool, str, int, str]:
    """A total order, so that the result does not depend on which worker was first."""
    place = capture.archive_path or "", capture.archive_offset or 0
    return capture.captured_at or NEVER, capture.state == State.GONE, *place, capture.text_hash or capture.reason or ""
