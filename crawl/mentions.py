"""Finding the listed subjects in a text."""

import hashlib
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation

from crawl.clues import Clues
from crawl.folding import Folded, fold
from crawl.subjects import Subject

SUBJECTS_PER_AUTOMATON = 200_000
"""Building an automaton takes several times the memory of keeping it, so a long list is built in parts."""
MAX_ACRONYM = 3
"""Up to this length, capitals alone tell two names apart: WHO and Who, MAR and Mar."""
PARTICLES = re.compile("an?|and|at|d[aeo]s?|del|der|die|du|el|for|in|l[ae]|of|on|the|to|und|v[ao]n|y")

_NEVER = "\0"


@dataclass(frozen=True, slots=True)
class Mention:
    """A listed name in a text. An ambiguous one has no subject, only the candidates that it could be."""

    start: int
    end: int
    subject: Subject | None
    is_alias: bool
    candidates: tuple[Subject, ...]

    @property
    def ambiguous(self) -> bool:
        return self.subject is None


class SubjectIndex:
    """Every name and alias, found in one pass. It cannot be pickled: build it once in each process."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._subjects = list(subjects)
        self._automata = []
        for first in range(0, len(self._subjects), SUBJECTS_PER_AUTOMATON):
            rows = range(first, min(first + SUBJECTS_PER_AUTOMATON, len(self._subjects)))
            owners = array("I", (row for row in rows for _ in self._subjects[row].names))
            names = (fold(name) or _NEVER for row in rows for name in self._subjects[row].names)
            automaton = AhoCorasick(names, store_patterns=False, implementation=Implementation.ContiguousNFA)
            self._automata.append((automaton, owners))

    def __len__(self) -> int:
        return len(self._subjects)

    def __iter__(self) -> Iterator[Subject]:
        return iter(self._subjects)

    def get(self, subject_id: str) -> Subject | None:
        return self._by_id.get(subject_id)

    @cached_property
    def _by_id(self) -> dict[str, Subject]:
        return {subject.id: subject for subject in self._subjects}

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the subjects that does not depend on their order."""
        rows = (repr((s.id, s.name, s.aliases, s.context, s.exclude)).encode() for s in self._subjects)
        return f"{sum(int.from_bytes(hashlib.sha256(row).digest()) for row in rows) % 2**128:032x}"

    def find(self, text: str) -> list[Mention]:
        """The mentions in a whole page, in order. Of names that overlap, the first and longest wins."""
        folded = Folded(text)
        hits = list(self._hits(text, folded))
        clues = Clues(folded, hits)
        mentions = []
        for start, end, named in hits:
            candidates, settled = clues.settle(start, end, named)
            if candidates:
                subject = candidates[0] if settled else None
                is_alias = subject is not None and fold(subject.name) != folded.text[start:end]
                mentions.append(Mention(folded.original(start), folded.original(end), subject, is_alias, candidates))
        return mentions

    def _hits(self, text: str, folded: Folded) -> Iterator[tuple[int, int, tuple[Subject, ...]]]:
        """Ranges of the folded text that spell a name, each with the subjects that bear it."""
        rows: dict[tuple[int, int], set[int]] = {}
        for automaton, owners in self._automata:
            for pattern, start, end in automaton.find_matches_as_indexes(folded.text, overlapping=True):
                if folded.is_whole(start, end):
                    rows.setdefault((start, end), set()).add(owners[pattern])
        taken = 0
        bearers: dict[str, tuple[Subject, ...]] = {}
        for start, end in sorted(rows, key=lambda span: (span[0], -span[1])):
            if start < taken:
                continue
            written = text[folded.original(start) : folded.original(end)]
            if written not in bearers:
                bearers[written] = _bearers(written, [self._subjects[row] for row in rows[start, end]])
            if bearers[written]:
                taken = end
                yield start, end, bearers[written]


def _bearers(written: str, subjects: list[Subject]) -> tuple[Subject, ...]:
    """Those of the subjects whose name may be written with these capitals."""
    key = fold(written)
    fitting = [s for s in subjects if any(fold(name) == key and _capitals_fit(name, written) for name in s.names)]
    return tuple(sorted(fitting, key=lambda subject: subject.id))


def _capitals_fit(name: str, written: str) -> bool:
    """Capitals may be added or moved, but a word that is listed with one keeps one: an apple is not Apple."""
    if name.islower():
        return True
    if len(name) <= MAX_ACRONYM:
        return name.isupper() == written.isupper() and not written.islower()
    words = name.split()
    if len(words) > 1 and name[1:].islower():  # A common noun as a heading has it: "Machine learning".
        return True
    return not written.islower() and not any(
        seen.islower() and not listed.islower() and not PARTICLES.fullmatch(seen)
        for listed, seen in zip(words, written.split(), strict=False)
    )
