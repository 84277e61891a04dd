"""The user's list of subjects."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import BinaryIO

from crawl.plain import tidy
from crawl.records import CrawlError
from crawl.tables import read_rows

COLUMNS = ("name", "id", "aliases", "context", "exclude")
MAX_NAME_LENGTH = 1000

_WORD_SEPARATORS = re.compile(r"[|｜,，;；、\n]")
_ALIAS_SEPARATORS = re.compile(r"[|｜;；\n]")


@dataclass(frozen=True, slots=True)
class Subject:
    """Something to gather facts about. `context` and `exclude` hold words that settle an ambiguous name."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


def read_subjects(file: BinaryIO, name: str) -> list[Subject]:
    """The subjects of a list or table. `name` is the file's name. Rows that repeat a subject are merged."""
    subjects: dict[str | tuple[str, tuple[str, ...]], Subject] = {}
    for number, cells in read_rows(file, name, COLUMNS):
        subject = _subject(*cells)
        if not subject.name:
            raise CrawlError(f"{name}, row {number}: the name is empty")
        if max(map(len, subject.names)) > MAX_NAME_LENGTH:
            raise CrawlError(f"{name}, row {number}: a name is longer than {MAX_NAME_LENGTH} characters")
        key = subject.id or ((subject.name, subject.context) if subject.context else subject.name)
        if (known := subjects.setdefault(key, subject)) is subject:
            continue
        if known.name != subject.name:
            raise CrawlError(
                f"{name}, row {number}: the id {key!r} is given to both {known.name!r} and {subject.name!r}; "
                "give each its own id, or list one as an alias"
            )
        subjects[key] = _merged(known, subject)
    if not subjects:
        raise CrawlError(f"{name} lists no subjects")
    return _with_ids(list(subjects.values()))


def _subject(name: str, subject_id: str, aliases: str, context: str, exclude: str) -> Subject:
    name = tidy(name)
    others = tuple(alias for alias in _split(aliases, _ALIAS_SEPARATORS) if alias != name)
    return Subject(tidy(subject_id), name, others, _split(context, _WORD_SEPARATORS), _split(exclude, _WORD_SEPARATORS))


def _split(cell: str, separators: re.Pattern[str]) -> tuple[str, ...]:
    """The distinct items of a cell. A dash or the like stands for an empty one."""
    if not cell:
        return ()
    items = map(tidy, separators.split(cell))
    return tuple(dict.fromkeys(item for item in items if item.strip("-–—?") and item.lower() not in ("n/a", "#n/a")))


def _merged(first: Subject, second: Subject) -> Subject:
    lists = ("aliases", "context", "exclude")
    return Subject(first.id, first.name, *(tuple(dict.fromkeys(getattr(first, f) + getattr(second, f))) for f in lists))


def _with_ids(subjects: list[Subject]) -> list[Subject]:
    """A subject without an id takes its name; where two share one, its context is added: "Tern (bicycle)"."""
    uses = Counter(subject.name for subject in subjects if not subject.id)
    for row, subject in enumerate(subjects):
        if not subject.id:
            shared = uses[subject.name] > 1 and subject.context
            subjects[row] = replace(subject, id=f"{subject.name} ({', '.join(shared)})" if shared else subject.name)
    return subjects
