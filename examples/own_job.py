"""The stages in a Beam job of your own: confident, asserted facts as lines of JSON.

python examples/own_job.py examples/pages examples/subjects.csv facts [Beam options]
"""

import json
import sys

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions

from pipelines.transforms import ExtractFacts, MergeStatements, ReadDocuments


def main(pages: str, subjects: str, prefix: str, *flags: str) -> None:
    # DirectRunner may download Prism. This is its own engine, and a later --runner replaces it.
    with beam.Pipeline(options=PipelineOptions(["--runner=FnApiRunner", *flags])) as pipeline:
        _ = (
            pipeline
            | ReadDocuments([pages])
            | "Long enough" >> beam.Filter(lambda document: len(document.text or "") > 100)
            | ExtractFacts(subjects=subjects)
            | beam.FlatMap(lambda page: page.statements)
            | MergeStatements()
            | "Sure" >> beam.Filter(lambda fact: fact.status == "asserted" and fact.confidence >= 0.5)
            | beam.Map(lambda fact: json.dumps([fact.subject, fact.predicate, fact.object], ensure_ascii=False))
            | beam.io.WriteToText(prefix, ".jsonl")
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
