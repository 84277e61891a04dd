"""Finding a subject in an output by whatever the user calls it."""

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.store import Snapshot, Table


def same_text(column: pa.ChunkedArray | pa.Array | pc.Expression, text: str) -> pa.ChunkedArray | pc.Expression:
    return pc.equal(pc.utf8_lower(column), pc.utf8_lower(pa.scalar(" ".join(text.split()))))


def subject_ids(snapshot: Snapshot, query: str) -> list[str]:
    """The listed subject with this id, or else all that have this name or alias, in any letter case."""
    subjects = snapshot.read(Table.SUBJECTS, ["subject_id", "name", "aliases"])
    ids = subjects["subject_id"]
    named = ids.filter(same_text(subjects["name"], query))
    if query in (found := named.to_pylist()) or not pc.any(pc.equal(ids, query)).as_py():
        aliases = subjects["aliases"].combine_chunks()
        rows = pc.list_parent_indices(aliases).filter(same_text(pc.list_flatten(aliases), query))
        return sorted({*found, *ids.take(rows).to_pylist()})
    return [query]


def subject_names(snapshot: Snapshot, ids: list[str]) -> dict[str, str]:
    wanted = pc.field("subject_id").isin(pa.array(ids, pa.string()))
    subjects = snapshot.read(Table.SUBJECTS, ["subject_id", "name"], wanted)
    return dict(zip(subjects["subject_id"].to_pylist(), subjects["name"].to_pylist(), strict=True))
