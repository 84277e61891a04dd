"""Gathering pages into files of a few megabytes, with no shuffle."""

from collections.abc import Callable, Iterator
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows

FILE_WEIGHT = 4 << 20
ROW_WEIGHT = 400
"""Weights are in characters of text, near enough."""


class WriteInBatches(beam.DoFn):
    """Gives what `write` returns for each batch."""

    def __init__(self, write: Callable[[list[Any]], Any], weigh: Callable[[Any], int]) -> None:
        self.write, self.weigh, self.limit = write, weigh, FILE_WEIGHT

    def start_bundle(self) -> None:
        self.batch: list[Any] = []
        self.weight = 0

    def process(self, element: Any) -> Iterator[Any]:
        self.batch.append(element)
        self.weight += ROW_WEIGHT + self.weigh(element)
        if self.weight >= self.limit:
            yield self._flush()

    def finish_bundle(self) -> Iterator[Any]:
        if self.batch:
            yield GlobalWindows.windowed_value_at_end_of_window(self._flush())

    def _flush(self) -> Any:
        batch, self.batch, self.weight = self.batch, [], 0
        return self.write(batch)
