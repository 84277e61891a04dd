"""The last stage, which publishes the snapshot. It is in the graph because a launcher may not outlive the job."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import apache_beam as beam
import pyarrow.compute as pc
from apache_beam.metrics import Metrics

from pipelines.revisions import Outcome
from pipelines.stages.records import Counts, Note, Shard, Written
from pipelines.store import Summary, Table, parquet
from pipelines.store.publishing import Draft
from soie.records import Failure, SoieError

FUNNEL = ("pages", "with_text", "sentences", "mentions", "evidence", "facts")
COUNTS = ("pages_read", *map(str, Outcome), "pages_inferred", "sentences_inferred", "facts_added", "facts_retracted")


class Publish(beam.PTransform):
    """Collections of `Written` and of `Note` to the commit. One worker sees every file's name, and no row."""

    def __init__(self, draft: Draft, keep: int) -> None:
        super().__init__()
        self.draft, self.keep = draft, keep

    def expand(self, collections: Iterable[beam.PCollection]) -> beam.PCollection:
        notes = tuple(collections) | beam.Flatten() | "Counters" >> beam.Map(_reported)
        return notes.pipeline | beam.Impulse() | beam.Map(publish, beam.pvalue.AsIter(notes), self.draft, self.keep)


def files_of(shard: Shard, draft: Draft) -> Iterator[Written]:
    """A shard's two files, with its share of the funnel."""
    path = f"{draft.folder(Table.DOCUMENTS)}/{shard.documents.name}"
    hashes, sentences, mentions = parquet.read(path, ["text_hash", "sentences", "mentions"]).columns
    funnel = {
        "pages": len(hashes),
        "with_text": len(hashes) - hashes.null_count,
        "sentences": pc.sum(sentences, min_count=0).as_py(),
        "mentions": pc.sum(pc.struct_field(pc.list_flatten(mentions), "count"), min_count=0).as_py(),
        "evidence": shard.evidence.rows,
    }
    yield Written(Table.DOCUMENTS, shard.documents, Counts({("funnel", name): n for name, n in funnel.items()}))
    yield Written(Table.EVIDENCE, shard.evidence, shard.counts)


def publish(_: bytes, notes: Iterable[Written | Note], draft: Draft, keep: int) -> int:
    written, counts, failure = defaultdict(list), Counts(), ""
    for note in notes:
        counts.update(note.counts)
        if isinstance(note, Written):
            written[note.table].append(note.file)
        else:
            failure = failure or note.failure
    summary = summarise(counts)
    check(summary, failure, first=draft.previous is None)
    draft.publish(written, summary, keep)
    return draft.commit.run


def summarise(counts: Counts) -> Summary:
    dropped: dict[str, dict[str, int]] = {}
    for (group, name), count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if count and group not in ("funnel", "counts"):
            dropped.setdefault(group, {})[str(name)] = count
    return Summary({n: counts["funnel", n] for n in FUNNEL}, {n: counts["counts", n] for n in COUNTS}, dropped)


def check(summary: Summary, failure: str, first: bool) -> None:
    """A run in which everything failed publishes nothing."""
    pages, sentences = summary.counts["pages_read"], summary.counts["sentences_inferred"]
    if first and not pages:
        raise SoieError("the inputs hold no page, so nothing was published")
    if pages and summary.counts[Outcome.FAILED] == pages:
        reasons = summary.dropped["pages"].items()
        causes = ", ".join(f"{count} {reason}" for reason, count in reasons if reason != "names_no_subject")
        raise SoieError(f"every page failed ({causes}), so nothing was published; {failure}")
    failed = summary.dropped.get("sentences", {})
    if Failure.MODEL_ERROR in failed and sum(failed.values()) == sentences:
        raise SoieError(f"the model failed on all {sentences} sentences, so nothing was published")


def _reported(note: Written | Note) -> Written | Note:
    for (group, name), count in note.counts.items():
        Metrics.counter("soie", f"{group}.{name}").inc(count)
    return note
