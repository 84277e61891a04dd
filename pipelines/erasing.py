"""Forgetting and its undoing. Each publishes a snapshot, so each is atomic and safe beside a run."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
from msgspec.structs import replace

from crawl.folding import fold
from crawl.urls import canonical, host_of, identity, is_web, redact
from pipelines import launch, runners
from pipelines.graph import build_forget
from pipelines.report import REPORT_NAME
from pipelines.stages.matching import url_of
from pipelines.store import Forgotten, Recipe, Snapshot, Table, files, parquet
from pipelines.store.commit import ForgottenSubject
from pipelines.store.exclusive import check_output
from pipelines.store.publishing import Draft
from soie.records import SoieError


def forget(snapshot: Snapshot, urls: Sequence[str], hosts: Sequence[str], subjects: Sequence[str]) -> Snapshot:
    """Pruning then removes every older snapshot. A report left in the output quotes them, so it goes too."""
    old = snapshot.commit.forgotten
    added = [
        _subject(snapshot, name)
        for name in subjects
        if not any(_bears(s, name) for s in old.subjects) or _listed(snapshot, name)
    ]
    forgotten = Forgotten(
        _distinct(*old.urls, *(_url(snapshot, url) for url in urls)),
        _distinct(*old.hosts, *map(_host, hosts)),
        _distinct(*old.subjects, *added),
    )
    published = _publish(snapshot, forgotten, snapshot.commit.recipe)
    files.delete(f"{snapshot.root}/{REPORT_NAME}")
    return published


def undo(snapshot: Snapshot, urls: Sequence[str], hosts: Sequence[str], subjects: Sequence[str]) -> Snapshot:
    """A page returns when a run next reads it. A subject's facts return from the stored text, in the next run."""
    old, recipe = snapshot.commit.forgotten, snapshot.commit.recipe
    urls, hosts = [_url(snapshot, url) for url in urls], [_host(host) for host in hosts]
    unknown = [url for url in urls if url not in old.urls] + [host for host in hosts if host not in old.hosts]
    unknown += [name for name in subjects if not any(_bears(subject, name) for subject in old.subjects)]
    if unknown:
        raise SoieError(f"{unknown[0]} is not forgotten; `soie forget {snapshot.root}` lists what is")
    forgotten = Forgotten(
        tuple(url for url in old.urls if url not in urls),
        tuple(host for host in old.hosts if host not in hosts),
        tuple(subject for subject in old.subjects if not any(_bears(subject, name) for name in subjects)),
    )
    recipe = replace(recipe, settings_fingerprint="") if subjects else recipe
    return _publish(snapshot, forgotten, recipe)


def _publish(snapshot: Snapshot, forgotten: Forgotten, recipe: Recipe) -> Snapshot:
    check_output(snapshot.root)
    draft = Draft.after(snapshot, snapshot.root, command="forget", recipe=recipe, forgotten=forgotten)
    return launch.publish(draft, runners.beam_options(None, {}, []), partial(build_forget, draft=draft))


def _url(snapshot: Snapshot, value: str) -> str:
    if is_web(value):
        try:
            return canonical(value)
        except ValueError as error:
            raise SoieError(f"{redact(value)} is not a URL: {error}") from error
    if ":" in value.partition("/")[0]:
        return identity(value)
    url = url_of(files.absolute(value))
    if Path(value).expanduser().is_file() or url in snapshot.commit.forgotten.urls or _is_stored(snapshot, url):
        return url
    if _is_stored(snapshot, value) or value in snapshot.commit.forgotten.urls:
        return value
    raise SoieError(f"{value} is neither a file nor a stored page; if it is on the web, start it with https://")


def _is_stored(snapshot: Snapshot, url: str) -> bool:
    return (
        len(snapshot.read(Table.DOCUMENTS, ["url"], (pc.field("url") == url) | (pc.field("archive_path") == url))) > 0
    )


def _host(value: str) -> str:
    try:
        return host_of(canonical(value if "://" in value else f"http://{value}/"))
    except ValueError as error:
        raise SoieError(f"{redact(value)} is not a host: {error}") from error


def _subject(snapshot: Snapshot, name: str) -> ForgottenSubject:
    listed = _listed(snapshot, name)
    if len(listed) > 1:
        raise SoieError(
            f"several subjects are named {name}: give one of the ids {', '.join(str(s.id) for s in listed)}"
        )
    if not name.strip():
        raise SoieError("the subject's name is empty")
    return listed[0] if listed else ForgottenSubject(None, (name.strip(),))


def _listed(snapshot: Snapshot, name: str) -> list[ForgottenSubject]:
    columns = ["subject_id", "name", "aliases"]
    rows = parquet.tuples(snapshot.read(Table.SUBJECTS, columns), columns)
    subjects = (ForgottenSubject(subject_id, (first, *aliases)) for subject_id, first, aliases in rows)
    found = [subject for subject in subjects if _bears(subject, name)]
    return [subject for subject in found if subject.id == name] or found


def _bears(subject: ForgottenSubject, name: str) -> bool:
    return subject.id == name or fold(name.strip()) in map(fold, subject.names)


def _distinct(*values: Any) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))
