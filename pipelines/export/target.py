"""Where an export goes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pipelines.store import files

STANDARD_OUTPUT = "-"


def file_path(to: str, name: str) -> str:
    """`to` itself, or `name` inside it if it is a folder."""
    is_folder = to.endswith("/") or (files.is_local(to) and Path(files.absolute(to)).is_dir())
    return f"{to.rstrip('/')}/{name}" if is_folder else to


@contextmanager
def create(path: str) -> Iterator[BinaryIO]:
    """A local file appears whole or not at all, so a failed export leaves the last one as it was."""
    if path == STANDARD_OUTPUT:
        yield sys.stdout.buffer
        return
    if not files.is_local(path):
        with files.file_systems(path).create(path, compression_type="uncompressed") as file:
            yield file
        return
    target = Path(files.absolute(path))
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
