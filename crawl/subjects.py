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
BLANKS = frozenset({"", "-", "--", "–", "—", "?", "n/a", "N/A", "#N/A", "null", "NULL", "None", "none", "nan", "NaN"})

_LIST_HEADING = re.compile(r"(?:subjects?|entity|entities|company|companies|organi[sz]ations?)(?:[ _]names?)?:?", re.I)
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
    by_id: dict[str, Subject] = {}
    namesakes: list[tuple[int, Subject]] = []
    for number, cells in read_rows(file, name, COLUMNS):
        subject = _subject(*cells)
        if number == 1 and not any(cells[1:]) and _LIST_HEADING.fullmatch(subject.name):
            continue
        if not subject.name:
            raise CrawlError(f"{name}, row {number}: the name is empty")
        if max(map(len, subject.names)) > MAX_NAME_LENGTH:
            raise CrawlError(f"{name}, row {number}: a name is longer than {MAX_NAME_LENGTH} characters")
        if (subject.context or subject.exclude) and tidy(cells[1]) in BLANKS:
            namesakes.append((number, subject))
        else:
            _add(by_id, subject, name, number)
    uses = Counter(subject.name for subject in {subject for _, subject in namesakes})
    for number, subject in namesakes:
        if subject.id in by_id or uses[subject.name] > 1:
            subject = replace(subject, id=_long_id(subject)) if by_id.get(subject.id) != subject else subject
        _add(by_id, subject, name, number)
    if not by_id:
        raise CrawlError(f"{name} lists no subjects")
    return list(by_id.values())


def _subject(name: str, subject_id: str, aliases: str, context: str, exclude: str) -> Subject:
    name, subject_id = tidy(name), tidy(subject_id)
    subject_id = name if subject_id in BLANKS else subject_id
    others = _split(aliases, _ALIAS_SEPARATORS)
    return Subject(subject_id, name, others, _split(context, _WORD_SEPARATORS), _split(exclude, _WORD_SEPARATORS))


def _split(cell: str, separators: re.Pattern[str]) -> tuple[str, ...]:
    """The distinct items of a cell. A dash or the like stands for an empty one."""
    if not cell:
        return ()
    return tuple({item: None for item in map(tidy, separators.split(cell)) if item not in BLANKS})


def _add(by_id: dict[str, Subject], subject: Subject, file_name: str, number: int) -> None:
    known = by_id.setdefault(subject.id, subject)
    if known.name != subject.name:
        raise CrawlError(
            f"{file_name}, row {number}: the id {subject.id!r} is given to both {known.name!r} and {subject.name!r}; "
            "give each its own id, or list one as an alias"
        )
    if known is not subject:
        lists = (known.aliases + subject.aliases, known.context + subject.context, known.exclude + subject.exclude)
        by_id[known.id] = Subject(known.id, known.name, *(tuple(dict.fromkeys(items)) for items in lists))


def _long_id(subject: Subject) -> str:
    """Tells apart two subjects that have one name and no ids: "Tern (bicycle)", "Tern (not seabird)"."""
    return f"{subject.name} ({', '.join(subject.context) or 'not ' + ', '.join(subject.exclude)})"
