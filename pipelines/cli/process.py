"""A quick start and exit, for a process that is the command's own. A program that calls the command is left alone."""

import atexit
import gc
import logging
import os
from functools import partial
from importlib import import_module
from types import MethodType

from pipelines.imports import hidden

YOUNG_OBJECTS = 100_000
"""Allocations between two searches for cycles. At Python's 700, the searches take a fifth of the start-up."""
UNUSED = ("pandas", "bson", "apache_beam.io.gcp.bigquery")
"""Arrow and Beam import these if they can."""
SAMPLING_MS = 5
WITH_BEAM = ("run", "forget")
WITH_ARROW = (*WITH_BEAM, "show", "why", "report", "export")


def prepare(command: str) -> None:
    if command not in (*WITH_ARROW, "extract"):
        return
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Or Python searches once more as it exits.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads spin on cores that inference needs.
    logging.disable(logging.WARNING)
    with hidden(*UNUSED):
        if command in WITH_ARROW:
            import_module("pyarrow").scalar(0)  # Arrow looks for pandas once, at its first conversion.
        if command in WITH_BEAM:
            _spare_beam_repeats()
            _shorten_beam_naps()
    logging.disable(logging.NOTSET)


def _spare_beam_repeats() -> None:
    """Beam inspects each method of each step eight times, which took a seventh of a small run."""
    from apache_beam.transforms import core

    inspect = core.get_function_args_defaults
    known: dict[object, tuple[list, list]] = {}

    def arguments(method: object) -> tuple[list, list]:
        if not isinstance(method, MethodType):
            return inspect(method)
        if method.__func__ not in known:
            known[method.__func__] = inspect(method)
        names, defaults = known[method.__func__]
        return list(names), list(defaults)

    core.get_function_args_defaults = arguments


def _shorten_beam_naps() -> None:
    """Each stage ends by waiting for the thread that times its steps, which sleeps for up to 200 ms."""
    from apache_beam.runners.worker import statesampler

    statesampler.StateSampler = partial(statesampler.StateSampler, sampling_period_ms=SAMPLING_MS)
