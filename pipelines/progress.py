"""The progress of a local run. Its stages run in this process, so they count straight into one place."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

TERMINAL_SECONDS = 0.25
LOG_SECONDS = 15.0

_done: Counter[str] = Counter()


def advance(name: str, count: int = 1) -> None:
    _done[name] += count


@contextmanager
def showing() -> Iterator[None]:
    """On a terminal, one line that is kept up to date; in a log, a line now and then."""
    _done.clear()
    finished = threading.Event()
    thread = threading.Thread(target=_show, args=(finished, sys.stderr.isatty()), daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _show(finished: threading.Event, terminal: bool) -> None:
    started = time.monotonic()
    erase = "\r\x1b[K" if terminal else ""
    while not finished.wait(TERMINAL_SECONDS if terminal else LOG_SECONDS):
        counts = ", ".join(f"{count:,} {name}" for name, count in _done.copy().items() if count) or "starting"
        line = f"{erase}{time.monotonic() - started:.0f} s: {counts}"
        print(line, end="" if terminal else "\n", file=sys.stderr, flush=True)
    print(erase, end="", file=sys.stderr, flush=True)
