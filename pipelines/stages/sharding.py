"""Writing extracted pages as shards: a file of documents, and a file of their evidence under the same name."""

from collections.abc import Sequence
from functools import partial

import apache_beam as beam
import pyarrow as pa

from pipelines.stages.batching import WriteInBatches
from pipelines.stages.extracting import Extracted
from pipelines.stages.records import CAPTURES, Counts, Shard
from pipelines.store import SCHEMAS, Table, parquet
from pipelines.store.publishing import Draft
from pipelines.store.schemas import READING

STATEMENT_WEIGHT = 100


class WriteShards(beam.PTransform):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft

    def expand(self, pages: beam.PCollection) -> beam.PCollection:
        return pages | beam.ParDo(WriteInBatches(partial(write_shard, self.draft), _weight))


def write_shard(draft: Draft, pages: Sequence[Extracted]) -> Shard:
    documents = parquet.from_records([page.document.capture for page in pages], CAPTURES)
    for name, datatype in READING.items():
        values = [page.document.text if name == "text" else getattr(page, name) for page in pages]
        documents = documents.append_column(name, pa.array(values, datatype))
    evidence = parquet.from_records([row for page in pages for row in page.statements], SCHEMAS[Table.EVIDENCE])
    counts = Counts()
    for page in pages:
        counts.update(page.counts)
    file = draft.write(Table.DOCUMENTS, documents)
    return Shard(file, draft.write(Table.EVIDENCE, evidence, file.name), fresh=True, counts=counts)


def _weight(page: Extracted) -> int:
    return len(page.document.text or "") + STATEMENT_WEIGHT * len(page.statements)
