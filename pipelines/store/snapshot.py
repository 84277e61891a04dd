"""Reading a published snapshot."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.store import files, parquet
from pipelines.store.commit import Commit, File, decode
from pipelines.store.schemas import SCHEMAS, Table
from soie.records import SoieError

BATCH_ROWS = 16_384


@dataclass(frozen=True)
class Snapshot:
    root: str
    commit: Commit

    def folder(self, table: str) -> str:
        return f"{self.root}/{self.commit.folder}/{table}"

    def files(self, table: str) -> tuple[File, ...]:
        return self.commit.files[Table(table)]

    def paths(self, table: str) -> list[str]:
        return [f"{self.folder(table)}/{file.name}" for file in self.files(table)]

    def rows(self, table: str) -> int:
        return sum(file.rows for file in self.files(table))

    def read(self, table: str, columns: Sequence[str] | None = None, filter: pc.Expression | None = None) -> pa.Table:
        """The rows that pass `filter`, which may name any column. Rows come in no promised order."""
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            parts = pool.map(lambda path: _select(path, table, columns, filter), self.paths(table))
            return pa.concat_tables(parts)

    def batches(
        self, table: str, columns: Sequence[str] | None = None, filter: pc.Expression | None = None
    ) -> Iterator[pa.RecordBatch]:
        """As `read`, holding one file at a time."""
        for path in self.paths(table):
            yield from _select(path, table, columns, filter).to_batches(BATCH_ROWS)


def _select(path: str, table: str, columns: Sequence[str] | None, filter: pc.Expression | None) -> pa.Table:
    if filter is None:
        return parquet.read(path, columns)
    every, words = SCHEMAS[Table(table)].names, set(re.findall(r"\w+", str(filter)))
    wanted = list(columns or every)
    return parquet.read(path, [name for name in every if name in wanted or name in words]).filter(filter).select(wanted)


def commit_path(root: str, run: int) -> str:
    return f"{root}/commits/{run:08}.json"


def runs(root: str) -> list[int]:
    return [int(name[:8]) for name in files.names(f"{root}/commits") if re.fullmatch(r"\d{8}\.json", name)]


def read_commit(root: str, run: int) -> Commit:
    return decode(files.read(commit_path(root, run)), commit_path(root, run))


def find_snapshot(output: str | os.PathLike[str]) -> Snapshot | None:
    """The current snapshot, if one has been published."""
    root = files.absolute(output)
    published = runs(root)
    return Snapshot(root, read_commit(root, published[-1])) if published else None


def open_snapshot(output: str | os.PathLike[str]) -> Snapshot:
    if snapshot := find_snapshot(output):
        return snapshot
    raise SoieError(f"no run has been published in {output}: give the --output folder of `soie run`")
