"""Finding a table's header, and the wanted cells of the rows under it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from crawl.plain import tidy
from crawl.records import CrawlError

Row = tuple[int, list[str]]
"""A row's number, from 1, and its cells."""

MAX_ROWS_ABOVE_HEADER = 50
MAX_TITLE_LINES = 3
"""In a single column, more lines than this directly above the word "Name" are names, and it is one too."""
SYNONYMS = {"names": "name", "alias": "aliases", "subject id": "id", "excludes": "exclude"}


@lru_cache(maxsize=256)
def column_name(heading: str) -> str:
    """A heading without its capitals, its punctuation and any remark in brackets."""
    plain = tidy(re.sub(r"\([^()]*\)|[\W_]", " ", heading)).lower()
    return SYNONYMS.get(plain, plain)


@dataclass(frozen=True, slots=True)
class Header:
    """The columns wanted from one file. The first is required."""

    columns: tuple[str, ...]
    file_name: str

    def find(self, rows: list[list[str]]) -> tuple[int, int]:
        """How many wanted columns the header has, if there is one, and how many rows are above it.

        The row that names most columns is taken, since a title can hold the word "Name" too.
        """
        best, run = (0, 0), 0
        for above, cells in enumerate(rows):
            names = set(map(column_name, cells)) - {""}
            if self.columns[0] in names and (len(names) > 1 or run <= MAX_TITLE_LINES):
                best = max(best, (len(names.intersection(self.columns)), above), key=lambda found: found[0])
            run = run + 1 if names and not cells[0].startswith("# ") else 0
        return best

    def table(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows under the header, which comes first. Columns of one name are joined by "|"."""
        number, headings = next(rows)
        names = list(map(column_name, headings))
        if names.count(self.columns[0]) > 1:
            raise self.error(number, f"two columns are headed {self.columns[0]!r}")
        places = [[place for place, name in enumerate(names) if name == column] for column in self.columns]
        for number, cells in rows:
            if "".join(cells[len(names) :]).strip():
                raise self.error(number, "more cells than the header has; quote each cell that holds the separator")
            cells += [""] * (len(names) - len(cells))
            values = ["|".join([cells[place] for place in same]) for same in places]
            if "".join(values).strip() and cells != headings:
                yield number, values

    def single(self, values: Iterable[tuple[int, str]]) -> Iterator[Row]:
        """The rows of a file that has the first column alone."""
        rest = [""] * (len(self.columns) - 1)
        return ((number, [value, *rest]) for number, value in values if value.strip())

    def error(self, number: int, cause: str) -> CrawlError:
        return CrawlError(f"{self.file_name}, row {number}: {cause}")

    def missing(self) -> CrawlError:
        return CrawlError(
            f"{self.file_name} has columns, but none is headed {self.columns[0]!r}; "
            f"add a header row with names from: {', '.join(self.columns)}"
        )
