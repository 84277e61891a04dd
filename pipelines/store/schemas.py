"""The five tables. Within a format version a column may be added, but never changed or removed."""

from enum import StrEnum

import pyarrow as pa


class Table(StrEnum):
    FACTS = "facts"
    EVIDENCE = "evidence"
    DOCUMENTS = "documents"
    CHANGES = "changes"
    SUBJECTS = "subjects"


class State(StrEnum):
    """What is known of a page."""

    OK = "ok"
    STALE = "stale"
    """The last attempt failed, so the text is that of an earlier capture."""
    GONE = "gone"
    FAILED = "failed"
    """No attempt has given text."""


class Change(StrEnum):
    ADDED = "added"
    RETRACTED = "retracted"


TEXT = pa.string()
COUNT = pa.int64()
TIME = pa.timestamp("us", tz="UTC")
SPANS = pa.list_(pa.struct({"start": pa.int32(), "end": pa.int32()}))  # BigQuery has no list of lists.

CLAIM = {
    "fact_id": TEXT,
    "subject_id": TEXT,
    "subject": TEXT,
    "kind": TEXT,
    "predicate": TEXT,
    "object": TEXT,
    "object_id": TEXT,
    "status": TEXT,
    "unresolved": pa.bool_(),
    "object_date": TEXT,
    "object_number": pa.float64(),
    "object_unit": TEXT,
}
SUPPORT = {
    "confidence": pa.float64(),
    "evidence_count": COUNT,
    "source_count": COUNT,
    "first_seen": TIME,
    "last_seen": TIME,
}
STATEMENT = {
    "url": TEXT,
    "sentence": TEXT,
    "sentence_start": COUNT,
    "subject_spans": SPANS,
    "predicate_spans": SPANS,
    "object_spans": SPANS,
    "link": TEXT,
    "object_link": TEXT,
    "confidence": pa.float64(),
    "model": TEXT,
    "story": pa.binary(),
}
CAPTURE = {
    "url": TEXT,
    "final_url": TEXT,
    "title": TEXT,
    "language": TEXT,
    "published_at": TIME,
    "captured_at": TIME,
    "text_hash": TEXT,
    "extractor": TEXT,
    "state": TEXT,
    "reason": TEXT,
    "detail": TEXT,
    "archive_path": TEXT,
    "archive_offset": COUNT,
    "etag": TEXT,
    "last_modified": TEXT,
    "body_hash": TEXT,
}
READING = {
    "text": TEXT,
    "sentences": COUNT,
    "mentions": pa.list_(pa.struct({"subject_id": TEXT, "count": COUNT, "ambiguous": COUNT})),
    "failed_sentences": pa.list_(pa.struct({"start": COUNT, "reason": TEXT})),
}
SUBJECT = {
    "subject_id": TEXT,
    "name": TEXT,
    "aliases": pa.list_(TEXT),
    "context": pa.list_(TEXT),
    "exclude": pa.list_(TEXT),
}
COVERAGE = {"documents": COUNT, "mentions": COUNT, "ambiguous_mentions": COUNT, "facts": COUNT}

SCHEMAS = {
    Table.FACTS: pa.schema(CLAIM | SUPPORT),
    Table.EVIDENCE: pa.schema(CLAIM | STATEMENT),
    Table.DOCUMENTS: pa.schema(CAPTURE | READING),
    Table.CHANGES: pa.schema({"change": TEXT} | CLAIM | SUPPORT),
    Table.SUBJECTS: pa.schema(SUBJECT | COVERAGE),
}
