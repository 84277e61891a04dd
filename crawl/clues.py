"""Deciding whom a name means, from the subjects' `context` and `exclude` words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from crawl.boundaries import sentence_spans
from crawl.folding import Folded, fold
from crawl.subjects import Subject

PLURAL_ENDINGS = ("", "s", "es")


class Clues:
    """The evidence on one page. Offsets are those of the folded text."""

    def __init__(self, page: Folded, hits: Iterable[tuple[int, int, tuple[Subject, ...]]]) -> None:
        self._page = page
        self._words: dict[str, list[int]] = {}
        # A name that can mean only one subject vouches for that subject's other names.
        self._sure: dict[str, list[int]] = {}
        for start, end, named in hits:
            if len(named) == 1 and not _needs_context(named[0], page.text[start:end]):
                self._sure.setdefault(named[0].id, []).append(start)

    def settle(self, start: int, end: int, named: tuple[Subject, ...]) -> tuple[tuple[Subject, ...], bool]:
        """The subjects that a name can still mean, and whether it surely means the first.

        The nearest evidence decides: the sentence, then the paragraph, then the page.
        """
        if len(named) == 1 and not (named[0].context or named[0].exclude):
            return named, True
        name = self._page.text[start:end]
        for scope in self._scopes(start):
            named = tuple(subject for subject in named if not self._has_word(subject.exclude, scope))
            backed = tuple(
                subject
                for subject in named
                if self._has_word(subject.context, scope) or self._has_other_name(subject, name, scope)
            )
            if len(backed) == 1:
                return backed, True
            if backed:
                return backed, False
        return named, len(named) == 1 and not _needs_context(named[0], name)

    def _scopes(self, offset: int) -> Iterator[range]:
        for starts in self._starts:
            after = bisect_right(starts, offset)
            yield range(starts[after - 1], starts[after])

    @cached_property
    def _starts(self) -> list[list[int]]:
        """Where the sentences, the paragraphs and the page start, each list closed by the end of the page."""
        page = self._page
        spans = list(sentence_spans(page.source, None))
        paragraphs = {block: start for start, _, block in reversed(spans)}.values()
        levels: tuple[list[int], ...] = ([start for start, _, _ in spans], sorted(paragraphs), [])
        return [[0, *map(page.folded, starts), len(page.text)] for starts in levels]

    def _has_other_name(self, subject: Subject, name: str, scope: range) -> bool:
        return _has_fuller_name(subject, name) and _any_within(self._sure.get(subject.id, []), scope)

    def _has_word(self, words: tuple[str, ...], scope: range) -> bool:
        for word in words:
            if word not in self._words:
                self._words[word] = list(self._places(fold(word)))
        return any(_any_within(self._words[word], scope) for word in words)

    def _places(self, word: str) -> Iterator[int]:
        text, start = self._page.text, -1
        while (start := text.find(word, start + 1)) >= 0:
            forms = (word + ending for ending in PLURAL_ENDINGS)
            if any(text.startswith(form, start) and self._page.is_whole(start, start + len(form)) for form in forms):
                yield start


def _any_within(offsets: list[int], scope: range) -> bool:
    return bisect_left(offsets, scope.start) < bisect_left(offsets, scope.stop)


def _is_fuller(name: str, other: str) -> bool:
    """Whether a name says more than another: "Tern Bicycles" beside "Tern" or "TB"."""
    return name != other and (other in name or (" " in name and " " not in other))


def _has_fuller_name(subject: Subject, name: str) -> bool:
    return any(_is_fuller(fold(other), name) for other in subject.names)


def _needs_context(subject: Subject, name: str) -> bool:
    """To give `context` is to say that the subject's names are ambiguous, but for the fuller ones."""
    return bool(subject.context) and not any(_is_fuller(name, fold(other)) for other in subject.names)
