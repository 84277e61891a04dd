"""Starting a run: every check that can be made before any work, then the graph."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from crawl.discover import seed
from crawl.guard import allowed_names
from crawl.search import check_service
from crawl.urls import is_remote
from pipelines import linking, models, progress, runners
from pipelines.config import Config
from pipelines.forgetting import with_listed
from pipelines.graph import Job, build_run
from pipelines.report import REPORT_NAME
from pipelines.stages.matching import check_input
from pipelines.stages.reading import Reading
from pipelines.stages.tasks import Search
from pipelines.store import Forgotten, Recipe, Snapshot, files, find_snapshot
from pipelines.store.exclusive import check_output
from pipelines.store.publishing import OWN_NAMES, Draft, LostRace
from pipelines.subject_list import SubjectList
from soie import checkpoint
from soie.records import SoieError

REMOTE_FETCH_SHARDS = 64


def run(config: Config, flags: Sequence[str] = (), parse_processes: int = 1) -> Snapshot | None:
    """What `soie run` does. `flags` are Beam's options. Parsing processes, if several, import the main script.

    None, if the options say not to wait for a cluster's job.
    """
    options = runners.beam_options(config.runner, config.beam, flags)
    FileSystems.set_options(options)
    job = plan(config, runners.is_local(options), parse_processes)

    def build(pipeline: beam.Pipeline) -> None:
        build_run(pipeline, _with_copied_subjects(job, config))

    if runners.is_detached(options):
        runners.execute(options, build)
        return None
    return publish(job.draft, options, build)


def plan(config: Config, local: bool, parse_processes: int = 1) -> Job:
    """Check everything, and leave nothing behind."""
    root = files.absolute(config.output)
    if not local and files.is_local(root):
        raise SoieError(f"the workers of a remote runner cannot write to the local path {root}: give a shared store")
    check_output(root)
    previous = find_snapshot(root)
    if not (config.input or config.search or previous):
        raise SoieError("give --input or --search")
    allowed_names(config.crawl.allow_hosts)
    if config.search:
        check_service(config.search, config.crawl)
        if not config.subjects:
            raise SoieError("--search needs --subjects: the names to search for")
    skipped = [f"{root}/{name}" for name in (*OWN_NAMES, REPORT_NAME)]
    skipped += [files.absolute(path) for path in (config.subjects, config.summary) if path]
    for value in config.input:
        if is_remote(value):
            seed(value, config.crawl)
        else:
            check_input(files.absolute(value), skipped)
    subjects = SubjectList.at(config.subjects) if config.subjects is not None else None
    recipe = _recipe(config, subjects)
    forgotten = with_listed(
        previous.commit.forgotten if previous else Forgotten(), subjects.index() if subjects else ()
    )
    shards = config.fetch_shards or (1 if local else REMOTE_FETCH_SHARDS)
    reading = Reading(config.crawl, shards, parse_processes if local else 1, None, previous, forgotten, tuple(skipped))
    draft = Draft.after(previous, root, recipe=recipe, forgotten=forgotten)
    accelerator = None if local else config.accelerator
    return Job(draft, config.input, reading, subjects, config.min_confidence, config.keep_snapshots, accelerator)


def publish(draft: Draft, options: PipelineOptions, build: Callable[[beam.Pipeline], None]) -> Snapshot:
    """Run a graph that ends in the draft's commit."""
    local = runners.is_local(options)
    try:
        with progress.showing() if local else nullcontext():
            runners.execute(options, build)
    except Exception:
        # The winner of a race prunes the loser's files, so any error may be the sign of a lost race.
        try:
            if not draft.published() and local:
                draft.discard()
        except LostRace:
            draft.discard()
            raise
        raise
    if snapshot := draft.published():
        return snapshot
    raise SoieError("the job ended without publishing")


def _recipe(config: Config, subjects: SubjectList | None) -> Recipe:
    model = config.model or checkpoint.default_model(subjects is not None)
    manifests = models.verify(model, listed=subjects is not None)
    shipped = checkpoint.locate(model).parent == checkpoint.SHIPPED
    thresholds = [m.threshold if config.min_confidence is None else config.min_confidence for m in manifests]
    return Recipe(
        model=model if shipped else files.absolute(model),
        min_confidence=thresholds[0],
        model_fingerprint=models.fingerprint(manifests),
        subjects_fingerprint=subjects.index().fingerprint if subjects else None,
        settings_fingerprint=f"rules={linking.VERSION} thresholds={thresholds}",
        companion_confidence=thresholds[1] if thresholds[1:] else None,
    )


def _with_copied_subjects(job: Job, config: Config) -> Job:
    if not job.subjects:
        return job
    subjects = job.subjects.copied(f"{job.draft.staging}/subjects")
    search = Search(config.search, subjects, job.reading.forgotten) if config.search else None
    return replace(job, subjects=subjects, reading=replace(job.reading, search=search))
