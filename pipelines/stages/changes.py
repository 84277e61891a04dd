"""The `changes` table: the facts that one snapshot has and the one before had not, and the reverse."""

import pyarrow as pa
import pyarrow.compute as pc

from pipelines.store import SCHEMAS, Table
from pipelines.store.schemas import Change

KEPT_WHEN_FORGOTTEN = ("change", "fact_id", "kind", "status")


def changes_of(before: pa.Table, after: pa.Table, pending: pa.Table | None, command: str) -> pa.Table:
    """`pending` holds the previous snapshot's changes, when either of the two comes from `soie forget`.

    Whoever applies each night's changes must not miss any because a `forget` fell between two nights. So `forget`
    keeps the changes that it finds, and the next run repeats its retractions. They have no wording.
    """
    added, retracted = (
        _labelled(_missing(after, before), Change.ADDED),
        _labelled(_missing(before, after), Change.RETRACTED),
    )
    if pending is not None:
        still_gone = _missing(pending.filter(pc.field("change") == Change.RETRACTED), after)
        retracted = pa.concat_tables([retracted, still_gone])
    if command == "forget":
        retracted = _blanked(retracted)
        if pending is not None:
            ids = pending.filter(pc.field("change") == Change.ADDED)["fact_id"]
            added = _labelled(after.filter(pc.is_in(after["fact_id"], ids)), Change.ADDED)
    return pa.concat_tables([added, retracted])


def _missing(table: pa.Table, other: pa.Table) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table["fact_id"], other["fact_id"])))


def _labelled(facts: pa.Table, change: Change) -> pa.Table:
    return facts.add_column(0, "change", pa.repeat(change.value, len(facts)))


def _blanked(changes: pa.Table) -> pa.Table:
    schema = SCHEMAS[Table.CHANGES]
    columns = [changes[f.name] if f.name in KEPT_WHEN_FORGOTTEN else pa.nulls(len(changes), f.type) for f in schema]
    return pa.table(columns, schema=schema)
