"""Files on a local disk or on any Beam file system. Beam, slow to import, is loaded for the latter only."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit
from urllib.request import url2pathname

from soie.records import SoieError


def is_local(path: str) -> bool:
    return not re.match(r"[a-zA-Z][\w+.-]+://", path)


def absolute(path: str | os.PathLike[str]) -> str:
    """The form in which every other function here takes a path."""
    name = os.fspath(path)
    if name.startswith("file://"):
        name = url2pathname(urlsplit(name).path)
    return os.path.abspath(Path(name).expanduser()) if is_local(name) else name.rstrip("/")  # noqa: PTH100


def options() -> Any:
    """The run's Beam options. Its S3 client refuses to work with none, as in a command that only reads."""
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.options.value_provider import RuntimeValueProvider

    if not FileSystems._pipeline_options:
        FileSystems.set_options(PipelineOptions.from_dictionary(RuntimeValueProvider.runtime_options or {}))
    return FileSystems._pipeline_options


@contextmanager
def remote_errors(path: str) -> Iterator[None]:
    """Each store's client has errors of its own, where callers expect a disk's."""
    try:
        yield
    except (OSError, SoieError):
        raise
    except Exception as error:
        raise OSError(f"{path}: {error}") from error


def file_systems(path: str) -> Any:
    from apache_beam.io.filesystems import FileSystems

    options()
    try:
        FileSystems.get_filesystem(path)
    except ValueError as error:
        scheme = path.partition(":")[0]
        raise SoieError(
            f"no file system is installed for {scheme}://: Beam has extras for gcp, aws and azure"
        ) from error
    return FileSystems


def open_file(path: str) -> BinaryIO:
    if is_local(path):
        return Path(path).open("rb")
    with remote_errors(path):
        return file_systems(path).open(path, compression_type="uncompressed")


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) if is_local(path) else open_file(path) as file:  # noqa: PTH123
        return file.read()


def write(path: str, content: bytes) -> None:
    if not is_local(path):
        with remote_errors(path), file_systems(path).create(path, compression_type="uncompressed") as file:
            file.write(content)
        return
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def share(source: str, target: str) -> None:
    """Give a file that never changes a second name: a hard link where there are such, else a copy."""
    if not is_local(source):
        file_systems(source).copy([source], [target])
        if not file_systems(target).exists(target):  # Beam's S3 copy keeps its failures to itself.
            raise OSError(f"cannot copy {source} to {target}")
        return
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target)
    except OSError:
        write(target, read(source))


def names(folder: str) -> list[str]:
    """The sorted names of what lies directly in a folder, which need not exist."""
    if is_local(folder):
        return sorted(entry.name for entry in Path(folder).iterdir()) if Path(folder).is_dir() else []
    return sorted({path.removeprefix(f"{folder}/").partition("/")[0] for path in _objects(f"{folder}/")})


def delete(path: str) -> None:
    """Remove a file or a folder, if it is there."""
    if not is_local(path):
        with remote_errors(path):
            file_systems(path).delete([path if file_systems(path).exists(path) else f"{path}/"])
    elif Path(path).is_dir():
        with suppress(FileNotFoundError):
            shutil.rmtree(path)
    else:
        Path(path).unlink(missing_ok=True)


def _objects(prefix: str) -> list[str]:
    [match] = file_systems(prefix).match([f"{prefix}**"])
    return [metadata.path for metadata in match.metadata_list]
