"""Which responses hold a page, whether they come from a server or from an archive."""

from typing import IO

from crawl.records import Failed, Reason

# A server that does not know a file's type says nothing, or says octet-stream. The bytes then decide.
TEXT_TYPES = frozenset(
    {"text/html", "application/xhtml+xml", "text/plain", "text/markdown", "application/octet-stream", ""}
)
REDIRECTS = frozenset({301, 302, 303, 307, 308})
STATUS_REASONS = {
    204: Reason.NO_TEXT,
    304: Reason.NOT_MODIFIED,
    404: Reason.NOT_FOUND,
    408: Reason.TIMEOUT,
    410: Reason.GONE,
    429: Reason.RATE_LIMITED,
} | dict.fromkeys(REDIRECTS, Reason.REDIRECT)


def media_type(content_type: str) -> str:
    return content_type.replace(",", ";").partition(";")[0].strip().lower()


def check_type(content_type: str) -> None:
    if media_type(content_type) not in TEXT_TYPES:
        raise Failed(Reason.NOT_TEXT, media_type(content_type)[:100])


def check_status(status: int) -> None:
    if status not in (200, 203):
        other = Reason.SERVER_ERROR if status // 100 == 5 else Reason.HTTP_ERROR
        raise Failed(STATUS_REASONS.get(status, other), f"HTTP {status}")


def too_large(limit: int) -> Failed:
    return Failed(Reason.TOO_LARGE, f"more than {limit:,} bytes")


def read_limited(stream: IO[bytes], limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    return data
