"""The one shuffle of table rows: as compressed Arrow batches, into as many buckets as their number needs."""

import uuid
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa

from pipelines.store import Snapshot, Table, files, parquet

BUCKET_ROWS = 100_000

Place = tuple[str, int, int]
"""A path, an offset and a size."""
Bucket = dict[str, pa.Table]
"""For each side that has any, the rows whose keys fall in one bucket."""


@dataclass(frozen=True)
class Rows:
    """About `count` rows for one side of a join, not yet read."""

    side: str
    count: int
    load: Callable[[], pa.Table]


def stored_rows(side: str, snapshot: Snapshot | None, table: Table) -> list[Rows]:
    stored = zip(snapshot.paths(table), snapshot.files(table), strict=True) if snapshot else ()
    return [Rows(side, file.rows, partial(parquet.read, path)) for path, file in stored]


class Regroup(beam.PTransform):
    """Collections of `Rows` to `Bucket`s, so that all rows with one value of the column `key` meet.

    The local runner holds a shuffle in memory several times over. Given a `spill` folder on a local disk, the rows
    wait there, and only their places are shuffled.
    """

    def __init__(self, key: str, spill: str | None = None) -> None:
        super().__init__()
        self.key, self.spill = key, spill if spill and files.is_local(spill) else None

    def expand(self, collections: Iterable[beam.PCollection]) -> beam.PCollection:
        rows = tuple(collections) | beam.Flatten()
        counts = rows | "Count" >> beam.Map(lambda part: part.count)
        return (
            rows
            | "Scatter" >> beam.ParDo(_Scatter(self.key, BUCKET_ROWS, self.spill), beam.pvalue.AsIter(counts))
            | beam.GroupByKey()
            | "Gather" >> beam.MapTuple(_gather)
        )


class _Scatter(beam.DoFn):
    def __init__(self, key: str, bucket_rows: int, spill: str | None) -> None:
        self.key, self.bucket_rows, self.spill, self.buckets = key, bucket_rows, spill, 0

    def process(self, rows: Rows, counts: Iterable[int]) -> Iterator[tuple[int, tuple[str, Any]]]:
        self.buckets = self.buckets or sum(counts) // self.bucket_rows + 1
        table = rows.load()
        keys = table[self.key].combine_chunks().dictionary_encode()
        hashes = np.array([zlib.crc32(key.encode()) for key in keys.dictionary.to_pylist()], np.int64)
        labels = hashes[keys.indices.to_numpy()] % self.buckets
        packed = {int(bucket): pack(part) for bucket, part in partition(table, labels)}
        parts = _spilled(self.spill, list(packed.values())) if self.spill and self.buckets > 1 else packed.values()
        return ((bucket, (rows.side, part)) for bucket, part in zip(packed, parts, strict=True))


def _spilled(folder: str, parts: list[bytes]) -> list[Place]:
    path = f"{folder}/{uuid.uuid4().hex}.arrows"
    files.write(path, b"".join(parts))
    return [(path, end - len(part), len(part)) for part, end in zip(parts, accumulate(map(len, parts)), strict=True)]


def _fetched(path: str, offset: int, size: int) -> bytes:
    with files.open_file(path) as file:
        file.seek(offset)
        return file.read(size)


def partition(table: pa.Table, labels: np.ndarray) -> Iterator[tuple[np.generic, pa.Table]]:
    order = np.argsort(labels, kind="stable")
    values, starts = np.unique(labels[order], return_index=True)
    for value, rows in zip(values, np.split(order, starts[1:]), strict=False):
        yield value, table.take(rows)


def pack(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def unpack(packed: Iterable[bytes]) -> pa.Table:
    return pa.concat_tables(pa.ipc.open_stream(content).read_all() for content in packed).combine_chunks()


def _gather(_: int, parts: Iterable[tuple[str, Any]]) -> Bucket:
    sides = defaultdict(list)
    for side, content in parts:
        sides[side].append(content if isinstance(content, bytes) else _fetched(*content))
    return {side: unpack(packed) for side, packed in sides.items()}
