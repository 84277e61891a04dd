"""The one shuffle of table rows: as compressed Arrow batches, into as many buckets as their number needs."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import apache_beam as beam
import numpy as np
import pyarrow as pa

from pipelines.store import Snapshot, Table, parquet

BUCKET_ROWS = 100_000

Bucket = dict[str, pa.Table]
"""For each side that has any, the rows whose keys fall in one bucket."""


@dataclass(frozen=True)
class Rows:
    """About `count` rows for one side of a join, not yet read."""

    side: str
    count: int
    load: Callable[[], pa.Table]


def stored_rows(side: str, snapshot: Snapshot | None, table: Table) -> list[Rows]:
    files = zip(snapshot.paths(table), snapshot.files(table), strict=True) if snapshot else ()
    return [Rows(side, file.rows, partial(parquet.read, path)) for path, file in files]


class Regroup(beam.PTransform):
    """Collections of `Rows` to `Bucket`s, so that all rows with one value of the column `key` meet."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key

    def expand(self, collections: Iterable[beam.PCollection]) -> beam.PCollection:
        rows = tuple(collections) | beam.Flatten()
        counts = rows | "Count" >> beam.Map(lambda part: part.count)
        return (
            rows
            | "Scatter" >> beam.ParDo(_Scatter(self.key, BUCKET_ROWS), beam.pvalue.AsIter(counts))
            | beam.GroupByKey()
            | "Gather" >> beam.MapTuple(_gather)
        )


class _Scatter(beam.DoFn):
    def __init__(self, key: str, bucket_rows: int) -> None:
        self.key, self.bucket_rows, self.buckets = key, bucket_rows, 0

    def process(self, rows: Rows, counts: Iterable[int]) -> Iterator[tuple[int, tuple[str, bytes]]]:
        self.buckets = self.buckets or sum(counts) // self.bucket_rows + 1
        table = rows.load()
        keys = table[self.key].combine_chunks().dictionary_encode()
        hashes = np.array([zlib.crc32(key.encode()) for key in keys.dictionary.to_pylist()], np.int64)
        for bucket, part in partition(table, hashes[keys.indices.to_numpy()] % self.buckets):
            yield int(bucket), (rows.side, pack(part))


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


def _gather(_: int, parts: Iterable[tuple[str, bytes]]) -> Bucket:
    sides = defaultdict(list)
    for side, content in parts:
        sides[side].append(content)
    return {side: unpack(packed) for side, packed in sides.items()}
