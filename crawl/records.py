"""What is asked of the web, and what comes back."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class CrawlError(Exception):
    """Something that the user can put right. The message is one line and names the cause."""


class Reason(StrEnum):
    """Why an input yields no text."""

    # Results: the server said what became of the page.
    NOT_MODIFIED = "not_modified"
    NOT_FOUND = "not_found"
    GONE = "gone"
    # Never asked for.
    BAD_URL = "bad_url"
    BLOCKED_ADDRESS = "blocked_address"
    ROBOTS_DISALLOWED = "robots_disallowed"
    ROBOTS_UNREACHABLE = "robots_unreachable"
    HOST_UNAVAILABLE = "host_unavailable"
    LIMIT_REACHED = "limit_reached"
    # Asked for in vain.
    CONNECTION_ERROR = "connection_error"
    TIMEOUT = "timeout"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    HTTP_ERROR = "http_error"
    NO_RESULTS = "no_results"
    # Archive records without a page.
    REDIRECT = "redirect"
    REVISIT = "revisit"
    TRUNCATED = "truncated"
    # Bytes without an article.
    TOO_LARGE = "too_large"
    NOT_TEXT = "not_text"
    NO_TEXT = "no_text"
    PARSE_ERROR = "parse_error"


REMOVED = frozenset({Reason.NOT_FOUND, Reason.GONE})
"""The page is no longer there, so its evidence is retracted."""


@dataclass(frozen=True, slots=True)
class Page:
    """One capture of a document.

    `url` is the document's identity: canonical, without credentials. `body` is free of any compression, and
    `content_type` keeps its charset parameter. Text that was never HTML is `text/plain`. Times are in UTC.
    """

    url: str
    final_url: str
    body: bytes = field(repr=False)
    content_type: str
    captured_at: datetime
    etag: str | None = None
    last_modified: str | None = None
    archive_path: str | None = None
    archive_offset: int | None = None
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Miss:
    """An input that gave no body. `captured_at` is set when a server or an archive gave the answer."""

    url: str
    reason: Reason
    detail: str = ""
    captured_at: datetime | None = None
    archive_path: str | None = None
    archive_offset: int | None = None


@dataclass(frozen=True, slots=True)
class Target:
    """A page still to be fetched. `url` is canonical, without credentials."""

    url: str
    etag: str | None = None
    last_modified: str | None = None
    final_url: str | None = None
    """The address that gave `etag` and `last_modified`, if it was not `url`. They are sent to no other."""
    expand: bool = False
    """It may be a sitemap, a feed or an archive, so it goes to discovery."""
    location: str | None = None
    """Where to ask, if not at `url`: the next hop of a redirect, or the archive that holds the page."""
    redirects: int = 0
    byte_range: tuple[int, int] | None = None
    """The half-open place of the page's record in the archive at `location`."""
    auth: tuple[str, str] | None = field(default=None, repr=False)


Item = Page | Miss | Target


class Failed(Exception):
    """Carries a reason from deep in a read to the place that makes a `Miss` of it."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail
