"""The output folder: snapshots of five Parquet tables, each published by one commit file.

commits/00000002.json               the newest commit names the current snapshot
snapshots/00000002-1f0c9a7e/TABLE/  its Parquet files
latest                              on a local disk, a link to that snapshot
staging/                            the working files of a run in progress
"""

from pipelines.store.commit import Commit, Forgotten, Recipe, Summary
from pipelines.store.publishing import publish_tables
from pipelines.store.schemas import SCHEMAS, State, Table
from pipelines.store.snapshot import Snapshot, find_snapshot, open_snapshot

__all__ = [
    "SCHEMAS",
    "Commit",
    "Forgotten",
    "Recipe",
    "Snapshot",
    "State",
    "Summary",
    "Table",
    "find_snapshot",
    "open_snapshot",
    "publish_tables",
]
