"""Creating a file, whole, only if it is absent: what decides between two racing runs."""

import os
from pathlib import Path

from fasteners import InterProcessLock

from pipelines.store import buckets, files
from soie.records import SoieError


def check_output(root: str) -> None:
    if not files.is_local(root):
        buckets.check(root)
        return
    if (latest := Path(root, "latest")).exists() and not latest.is_symlink():
        raise SoieError(f"{latest} must be the link to the current snapshot, but is a copy or another file: remove it")
    nearest = next(folder for folder in (Path(root), *Path(root).parents) if folder.exists())
    if not nearest.is_dir():
        raise SoieError(f"cannot publish to {root}: {nearest} is a file, not a folder")
    if not os.access(nearest, os.W_OK):
        raise SoieError(f"cannot publish to {root}: {nearest} is not writable")


def create(path: str, content: bytes, scratch: str) -> bool:
    """False if the file is there already. `scratch` is a free path on the same file system."""
    if not files.is_local(path):
        return buckets.create(path, content)
    files.write(scratch, content)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(scratch, path)
    except FileExistsError:
        return False
    except OSError:
        return _move_under_lock(scratch, path)
    return True


def _move_under_lock(scratch: str, path: str) -> bool:
    """For a disk without hard links."""
    with InterProcessLock(Path(path).with_name(".lock")):
        if Path(path).exists():
            return False
        Path(scratch).rename(path)
        return True
