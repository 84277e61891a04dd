"""One table as JSONL, CSV or Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from pipelines.export.properties import Properties
from pipelines.store import SCHEMAS, Snapshot, Table
from pipelines.store.schemas import SPANS

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def read_table(snapshot: Snapshot, table: Table, properties: Properties | None) -> Iterator[pa.Table]:
    """The table in parts. The first is empty, so that a table with no rows still gives its columns."""
    empty = SCHEMAS[table].empty_table()
    yield properties.apply(empty) if properties else empty
    for batch in snapshot.batches(table):
        part = pa.table(batch)
        yield properties.apply(part) if properties else part


def write_parquet(parts: Iterator[pa.Table], file: BinaryIO) -> None:
    with pq.ParquetWriter(file, next(parts).schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(part)


def write_jsonl(parts: Iterable[pa.Table], file: BinaryIO) -> None:
    encoder = msgspec.json.Encoder()
    for part in map(_readable, parts):
        row = msgspec.defstruct("Row", part.column_names, gc=False)
        file.write(encoder.encode_lines(list(map(row, *map(_values, part.columns)))))


def write_csv(parts: Iterable[pa.Table], file: BinaryIO) -> None:
    for number, part in enumerate(map(_readable, parts)):
        cells = pa.table([_cells(column) for column in part.columns], part.column_names)
        sink = pa.BufferOutputStream()
        pyarrow.csv.write_csv(cells, sink, pyarrow.csv.WriteOptions(include_header=number == 0))
        file.write(sink.getvalue())


def _readable(part: pa.Table) -> pa.Table:
    """Times become ISO 8601 text. The sketch of a page, which only merging reads, is left out."""
    return pa.table(
        {
            field.name: _iso(column) if pa.types.is_timestamp(field.type) else column
            for field, column in zip(part.schema, part.columns, strict=True)
            if not pa.types.is_binary(field.type)
        }
    )


def _iso(times: pa.ChunkedArray) -> pa.ChunkedArray:
    text = times.cast(pa.timestamp("us")).cast(pa.string())
    return pc.binary_join_element_wise(pc.replace_substring(text, " ", "T"), "Z", "")


def _values(column: pa.ChunkedArray) -> list[Any]:
    if column.type == SPANS:
        return [spans and [(span["start"], span["end"]) for span in spans] for spans in column.to_pylist()]
    return column.to_pylist()


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    """Lists become JSON. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if pa.types.is_nested(column.type):
        lists = _values(column)
        return pa.array([None if each is None else msgspec.json.encode(each) for each in lists], pa.string())
    return pc.replace_substring_regex(column, _FORMULA, r"'\1") if pa.types.is_string(column.type) else column


WRITERS = {"jsonl": write_jsonl, "csv": write_csv, "parquet": write_parquet}
