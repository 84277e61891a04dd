"""Sentences to facts.

>>> import soie
>>> [extraction] = soie.load("detie").extract(["Marie Curie discovered polonium."])
"""

from os import PathLike
from typing import TYPE_CHECKING

from soie.records import Extraction, Fact, Failure, Kind, Query, SoieError, Status

if TYPE_CHECKING:
    from soie.extractor import Extractor

__all__ = ["Extraction", "Fact", "Failure", "Kind", "Query", "SoieError", "Status", "load"]


def load(
    model: str | PathLike[str] = "detie", min_confidence: float | None = None, threads: int | None = None
) -> "Extractor":
    """Load a shipped model by name, or a trained one from its folder.

    `min_confidence` replaces the threshold stored with the weights. `threads` defaults to every usable core.
    """
    from soie.loading import load_extractor  # The runtime is slow to import, and the records do not need it.

    return load_extractor(model, min_confidence, threads)
