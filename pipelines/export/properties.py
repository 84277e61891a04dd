"""The user's own names for predicates."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from crawl.tables import read_rows
from pipelines.facts.claims import normalise
from pipelines.linking.lexicon import load_lexicon
from pipelines.store import files
from soie.records import Kind, SoieError

_KEY_SEPARATOR = "\n"


@dataclass(frozen=True)
class Properties:
    """With `only`, the facts that have no property are left out."""

    by_predicate: dict[str, str]
    only: bool = False

    @classmethod
    def read(cls, path: str, only: bool) -> Self:
        by_predicate: dict[str, str] = {}
        with files.open_file(files.absolute(path)) as file:
            for number, (predicates, name) in read_rows(file, path, ("predicate", "property")):
                name = name.strip()
                if not name or not name.isprintable() or not predicates.strip():
                    raise SoieError(f"{path}, row {number}: each row needs a 'predicate' and a one-line 'property'")
                for predicate in filter(str.strip, predicates.split("|")):
                    if (known := by_predicate.setdefault(_key(predicate), name)) != name:
                        raise SoieError(f"{path}, row {number}: {predicate.strip()!r} already maps to {known!r}")
        if not by_predicate:
            raise SoieError(f"{path} maps no predicate: it needs the columns 'predicate' and 'property'")
        return cls(by_predicate, only)

    def of(self, kind: str, predicate: str) -> str | None:
        """A fact with no predicate word is looked up by its kind, and a past description as "was description"."""
        return self.by_predicate.get(_key(predicate if kind == Kind.RELATION else f"{predicate} {kind}"))

    def apply(self, rows: pa.Table) -> pa.Table:
        """The rows with a `property` column."""
        pairs = pc.binary_join_element_wise(rows["kind"], rows["predicate"], _KEY_SEPARATOR)
        distinct = pc.unique(pairs).drop_null()
        names = pa.array([self.of(*pair.split(_KEY_SEPARATOR, 1)) for pair in distinct.to_pylist()], pa.string())
        rows = rows.append_column("property", names.take(pc.index_in(pairs, distinct)))
        return rows.filter(pc.is_valid(rows["property"])) if self.only else rows


def _key(predicate: str) -> str:
    return normalise(predicate, load_lexicon("en"))
