"""What `soie forget` covers."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from crawl.folding import fold
from crawl.subjects import Subject
from crawl.urls import host_of
from pipelines.store.commit import Forgotten, ForgottenSubject

ADDRESSES = ("url", "final_url", "archive_path")
"""A page is forgotten by any of these."""


def covers_url(forgotten: Forgotten, *addresses: str | None) -> bool:
    if not (forgotten.urls or forgotten.hosts):
        return False
    urls, hosts = _places(forgotten)
    return any(url in urls or not hosts.isdisjoint(_domains(url)) for url in addresses if url)


def covers_subject(forgotten: Forgotten, subject_id: str | None, name: str) -> bool:
    """A linked phrase goes by its id, so that a namesake on the list stays; any other goes by its wording."""
    if not forgotten.subjects:
        return False
    ids, names = _subjects(forgotten)
    return fold(name) in names if subject_id is None else subject_id in ids


def with_listed(forgotten: Forgotten, subjects: Iterable[Subject]) -> Forgotten:
    """Add those of a subject list that were forgotten before they were listed, or under another id."""
    if not forgotten.subjects:
        return forgotten
    listed = list(subjects)
    ids = {subject.id for subject in listed}
    names = {fold(name) for entry in forgotten.subjects if entry.id not in ids for name in entry.names[:1]}
    found = [ForgottenSubject(s.id, tuple(s.names)) for s in listed if names and names.intersection(map(fold, s.names))]
    return replace(forgotten, subjects=tuple(dict.fromkeys((*forgotten.subjects, *found))))


def _domains(url: str) -> list[str]:
    try:
        labels = host_of(url).split(".")
    except ValueError:
        return []
    return [".".join(labels[start:]) for start in range(len(labels))]


@lru_cache(maxsize=4)
def _places(forgotten: Forgotten) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(forgotten.urls), frozenset(forgotten.hosts)


@lru_cache(maxsize=4)
def _subjects(forgotten: Forgotten) -> tuple[frozenset[str | None], frozenset[str]]:
    names = frozenset(fold(name) for subject in forgotten.subjects for name in subject.names)
    return frozenset(subject.id for subject in forgotten.subjects), names
