"""The stages that need no output folder, for a Beam job of your own.

pages = pipeline | ReadDocuments(["crawl/*.warc.gz"]) | ExtractFacts(subjects="subjects.csv")
facts = pages | beam.FlatMap(lambda page: page.statements) | MergeStatements()
"""

from collections.abc import Iterable
from dataclasses import replace

import apache_beam as beam

from pipelines.facts.merging import Tally
from pipelines.facts.records import MergedFact, Statement
from pipelines.revisions import Capture
from pipelines.stages.extracting import Extracted, ExtractFacts
from pipelines.stages.reading import ReadDocuments, Reading
from pipelines.stages.records import Document

__all__ = ["Capture", "Document", "ExtractFacts", "Extracted", "MergeStatements", "ReadDocuments", "Reading"]


class MergeStatements(beam.PTransform):
    """Statements to one `MergedFact` for each claim."""

    def expand(self, statements: beam.PCollection) -> beam.PCollection:
        keyed = statements | beam.Map(lambda statement: (statement.fact_id, replace(statement, sentence="")))
        return keyed | beam.CombinePerKey(_Merge()) | beam.Values()


class _Merge(beam.CombineFn):
    def create_accumulator(self) -> Tally:
        return Tally()

    def add_input(self, tally: Tally, statement: Statement) -> Tally:
        return tally.add(statement)

    def merge_accumulators(self, tallies: Iterable[Tally]) -> Tally:
        merged = Tally()
        for tally in tallies:
            merged.merge(tally)
        return merged

    def extract_output(self, tally: Tally) -> MergedFact:
        return tally.fact()
