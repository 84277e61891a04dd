import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from pipelines.transforms import Capture, Document, ExtractFacts, MergeStatements, ReadDocuments


def test_the_stages_fit_a_job_of_ones_own(project):
    project.write("pages/a.html", "<p>Norvale makes drones.</p>")
    own = Document(Capture("https://example.org/"), "NVR makes drones.\nBrimlow Labs makes sensors.")
    with beam.Pipeline(FnApiRunner(), argv=[]) as pipeline:
        documents = pipeline | ReadDocuments([str(project.folder / "pages")]), pipeline | beam.Create([own])
        facts = (
            documents
            | beam.Flatten()
            | ExtractFacts(subjects=str(project.folder / "subjects.csv"))
            | beam.FlatMap(lambda page: page.statements)
            | MergeStatements()
            | beam.Map(lambda fact: (fact.subject_id, fact.object, fact.evidence_count))
        )
        assert_that(facts, equal_to([("N", "drones", 2), ("B", "sensors", 1)]))
