"""What came of asking for a page, as a row."""

import hashlib

from msgspec.structs import replace

from crawl import article
from crawl.records import REMOVED, Miss, Page, Reason
from pipelines.revisions import Capture
from pipelines.stages.records import Document
from pipelines.store import State

HASH_PREFIX = f"{article.VERSION}:"
"""Of a `body_hash`. Text that another version of the parser found is not reused."""


def body_hash(page: Page) -> str:
    digest = hashlib.sha256(repr((page.content_type, page.title)).encode())
    digest.update(page.body)
    return HASH_PREFIX + digest.hexdigest()[:32]


def seen(page: Page) -> Capture:
    return Capture(
        url=page.url,
        final_url=page.final_url,
        captured_at=page.captured_at,
        archive_path=page.archive_path,
        archive_offset=page.archive_offset,
        etag=page.etag,
        last_modified=page.last_modified,
        body_hash=body_hash(page),
    )


def parsed(page: Page, result: article.Article | Reason) -> Document:
    if isinstance(result, Reason):
        return Document(replace(seen(page), state=State.FAILED, reason=result))
    capture = replace(
        seen(page),
        title=result.title,
        language=result.language,
        published_at=result.published_at,
        text_hash=hashlib.sha256(result.text.encode()).hexdigest()[:32],
        extractor=result.extractor,
    )
    return Document(capture, result.text)


def missed(miss: Miss) -> Document:
    state = State.GONE if miss.reason in REMOVED else State.OK if miss.reason == Reason.NOT_MODIFIED else State.FAILED
    capture = Capture(
        url=_storable(miss.url),
        captured_at=miss.captured_at,
        state=state,
        reason=miss.reason,
        detail=_storable(miss.detail) or None,
        archive_path=miss.archive_path,
        archive_offset=miss.archive_offset,
    )
    return Document(capture)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
