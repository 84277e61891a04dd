"""Parquet files, read and written whole: each holds a few megabytes."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.store import files
from pipelines.store.commit import File
from soie.records import SoieError


def new_name() -> str:
    """A retried bundle never writes to the name of its first attempt."""
    return f"part-{uuid.uuid4().hex[:16]}.parquet"


def write(folder: str, table: pa.Table, name: str | None = None) -> File:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    file = File(name or new_name(), len(table), sink.tell())
    files.write(f"{folder}/{file.name}", sink.getvalue())
    return file


@contextmanager
def opened(path: str) -> Iterator[pq.ParquetFile]:
    try:
        with pa.OSFile(path) if files.is_local(path) else files.open_file(path) as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except (pa.ArrowInvalid, OSError) as error:
        raise SoieError(f"cannot read {path}: {error}") from error


def read(path: str, columns: Iterable[str] | None = None) -> pa.Table:
    with opened(path) as file:
        return file.read(None if columns is None else list(columns))


def from_records(records: Sequence[Any], schema: pa.Schema) -> pa.Table:
    """A table of records that have an attribute for each column."""
    return pa.table({name: [getattr(record, name) for record in records] for name in schema.names}, schema)


def tuples(table: pa.Table, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(_values(table[name]) for name in columns), strict=True)


def _values(column: pa.ChunkedArray) -> list[Any]:
    """Arrow makes times with a zone ten times as slowly as NumPy makes those without."""
    if not pa.types.is_timestamp(column.type):
        return column.to_pylist()
    return [time and time.replace(tzinfo=UTC) for time in column.to_numpy().tolist()]
