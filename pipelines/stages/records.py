"""What passes between the stages."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from pipelines.revisions import Capture
from pipelines.store import Table
from pipelines.store.commit import File
from pipelines.store.schemas import CAPTURE

CAPTURES = pa.schema(CAPTURE)
Tagged = Any
"""A `beam.TaggedOutput`, which Beam warns of when it meets it in an annotation."""
Counts = Counter[tuple[str, str]]
"""By group and name. The groups are `funnel`, `counts`, and one for each kind of thing that can be dropped."""


@dataclass(frozen=True, slots=True)
class Document:
    """A page and its main text, if it has any. Documents pass between fused steps only, never through a shuffle."""

    capture: Capture
    text: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Staged:
    """A working file of attempts, with their text."""

    path: str
    rows: int


@dataclass(frozen=True, slots=True)
class Shard:
    """Some documents of the new snapshot, and their evidence. `fresh` if this run extracted it."""

    documents: File
    evidence: File
    fresh: bool
    counts: Counts = field(default_factory=Counts)


@dataclass(frozen=True, slots=True)
class Note:
    """Counts for the summary, and one failure in words, for the error of a run in which everything failed."""

    counts: Counts
    failure: str


@dataclass(frozen=True, slots=True)
class Written:
    table: Table
    file: File
    counts: Counts = field(default_factory=Counts)
