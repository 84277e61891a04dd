"""When a site may next be asked, and when to stop asking it."""

import math
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from crawl.records import Failed, Reason
from crawl.settings import CrawlSettings
from crawl.transport import Reply

RETRIED_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
ARRIVAL_SECONDS = 0.05
"""The delay counts from the reply's first byte, or from this long after the request left, whichever is first."""
FREE_RETRIES, RETRY_SHARE = 4, 0.05
"""A site gets this many retries that come to nothing, and this share of its requests more."""
MAX_FAILURES_IN_A_ROW = 10


def retry_after(value: str) -> float:
    """The seconds that a Retry-After header asks for, given as a number or as a date."""
    try:
        return max(0.0, float(value))
    except ValueError:
        try:
            date = parsedate_to_datetime(value)
        except (ValueError, OverflowError):
            return 0.0
        return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


class Pace:
    """One site's turn-taking: one request at a time, and a delay between them."""

    def __init__(self, settings: CrawlSettings, stop: threading.Event, just_asked: bool) -> None:
        self.delay = settings.delay
        self.patience = max(settings.max_wait, settings.delay)
        self._settings, self._stop = settings, stop
        self._lock = threading.Lock()
        self._asked_at = time.monotonic() if just_asked else -math.inf
        self._closed_until = -math.inf
        self._requests = self._wasted_retries = self._failures = 0

    @property
    def wait(self) -> float:
        return max(self._asked_at + self.delay, self._closed_until) - time.monotonic()

    def ask(self, request: Callable[[], Reply]) -> Reply:
        """The reply to a request made in its turn, and made again after a passing fault."""
        with self._lock:
            if self._failures >= MAX_FAILURES_IN_A_ROW:
                raise Failed(Reason.HOST_UNAVAILABLE, f"given up after {self._failures} failures in a row")
            self._requests += 1
            spare = FREE_RETRIES + int(RETRY_SHARE * self._requests) - self._wasted_retries
            outcome, retries = self._attempt(request, self.delay), 0
            while _is_passing(outcome) and retries < min(self._settings.retries, spare) and self.wait <= self.patience:
                outcome = self._attempt(request, min(self.delay * 2**retries, self.patience))
                retries += 1
            if _is_passing(outcome):
                self._wasted_retries += retries
            self._failures = self._failures + 1 if _is_refusal(outcome) else 0
        if isinstance(outcome, Failed):
            raise outcome
        return outcome

    def _attempt(self, request: Callable[[], Reply], gap: float) -> Reply | Failed:
        if self.wait > self.patience:
            raise Failed(Reason.HOST_UNAVAILABLE, f"the site asks for a wait of {self.wait:.0f} s, more than max_wait")
        if self._stop.wait(max(0.0, self.wait, self._asked_at + gap - time.monotonic())):
            raise Failed(Reason.HOST_UNAVAILABLE, "the crawl was stopped")
        try:
            reply = request()
        except Failed as failure:
            if failure.reason is not Reason.BLOCKED_ADDRESS:
                self._asked_at = time.monotonic()
            return failure
        self._asked_at = min(reply.answered_at, reply.sent_at + ARRIVAL_SECONDS)
        if reply.status >= 300:
            self._closed_until = reply.answered_at + retry_after(reply.headers.get("Retry-After", "0"))
        return reply


def _is_passing(outcome: Reply | Failed) -> bool:
    if isinstance(outcome, Failed):
        return outcome.reason is Reason.CONNECTION_ERROR
    return outcome.status in RETRIED_STATUSES


def _is_refusal(outcome: Reply | Failed) -> bool:
    if isinstance(outcome, Failed):
        return outcome.reason in (Reason.CONNECTION_ERROR, Reason.TIMEOUT)
    return outcome.status == 429
