from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.revisions import Capture, Outcome, revise


def attempt(day, what):
    when = datetime(2000 + day, 1, 1, tzinfo=UTC)
    if what in ("gone", "failed"):
        return Capture("u", captured_at=when, state=what, reason=what)
    if what == "not_modified":
        return Capture("u", captured_at=when, reason=what)
    return Capture("u", captured_at=when, text_hash=what)


@settings(derandomize=True, max_examples=300, database=None)
@given(st.data(), st.lists(st.sampled_from(["a", "b", "gone", "failed"]), min_size=1, max_size=8))
def test_any_order_and_grouping_of_captures_leaves_the_last_good_text(data, events):
    waiting = data.draw(st.permutations([attempt(day, what) for day, what in enumerate(events)]))
    stored = None
    while waiting:
        size = data.draw(st.integers(1, len(waiting)))
        stored, _ = revise(stored, waiting[:size])
        waiting = waiting[size:]
    last = next((what for what in reversed(events) if what != "failed"), None)
    assert stored.text_hash == (last if last in ("a", "b") else None)
    assert (stored.state == "gone") == (last == "gone")


def test_a_confirmation_moves_the_date_so_that_an_older_capture_loses():
    confirmed, outcome = revise(attempt(1, "a"), [attempt(3, "not_modified")])
    assert (confirmed.text_hash, confirmed.reason, outcome) == ("a", None, Outcome.UNCHANGED)
    assert revise(confirmed, [attempt(2, "b")]) == (confirmed, Outcome.UNCHANGED)


def test_a_failure_marks_the_text_stale_until_the_page_answers():
    stale, outcome = revise(attempt(1, "a"), [Capture("u", state="failed", reason="timeout")])
    assert (stale.state, stale.reason, stale.text_hash, outcome) == ("stale", "timeout", "a", Outcome.FAILED)
    assert revise(stale, [attempt(2, "not_modified")])[0].state == "ok"


def test_a_304_for_a_page_never_stored_is_a_failure():
    assert revise(None, [attempt(1, "not_modified")])[1] == Outcome.FAILED


def test_only_a_later_capture_revives_a_page():
    assert revise(attempt(2, "gone"), [attempt(2, "a")])[1] == Outcome.GONE
    assert revise(attempt(2, "gone"), [attempt(3, "a")])[1] == Outcome.NEW


def test_a_revisit_record_is_no_failure_of_a_stored_page():
    revisit = Capture("u", captured_at=attempt(2, "a").captured_at, state="failed", reason="revisit")
    assert revise(attempt(1, "a"), [revisit]) == (attempt(1, "a"), Outcome.UNCHANGED)
