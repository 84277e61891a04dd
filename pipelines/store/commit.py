"""The commit file: the one small write that publishes a snapshot."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from pipelines.store.schemas import Table
from soie.records import SoieError

FORMAT_VERSION = 1
FOLDER_NAME = r"\d{8}-[0-9a-f]{8}"


class File(Struct, frozen=True):
    """A Parquet file in its table's folder. A page's evidence is in the file named as that of its document."""

    name: Annotated[str, Meta(pattern=r"^[\w-]+\.parquet$")]
    rows: int
    size: int


class Recipe(Struct, frozen=True):
    """How a snapshot's facts were made. A run with other fingerprints extracts every stored page again."""

    model: str = "detie"
    min_confidence: float = 0.0
    model_fingerprint: str = ""
    subjects_fingerprint: str | None = None
    """None without a subject list."""
    settings_fingerprint: str = ""
    companion_confidence: float | None = None
    """DetIE's threshold, where it runs beside USE."""

    @property
    def fingerprints(self) -> tuple[str | None, ...]:
        return self.model_fingerprint, self.subjects_fingerprint, self.settings_fingerprint


class ForgottenSubject(Struct, frozen=True):
    id: str | None
    """None for a name that was on no subject list."""
    names: tuple[str, ...]


class Forgotten(Struct, frozen=True, cache_hash=True):
    """What every run leaves out. A host stands for its subdomains too."""

    urls: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    subjects: tuple[ForgottenSubject, ...] = ()

    def includes(self, other: "Forgotten") -> bool:
        return all(set(getattr(other, kind)) <= set(getattr(self, kind)) for kind in self.__struct_fields__)


class Summary(Struct, frozen=True):
    funnel: dict[str, int] = {}
    """The whole snapshot: pages, with_text, sentences, mentions, evidence and facts."""
    counts: dict[str, int] = {}
    """The work of this run."""
    dropped: dict[str, dict[str, int]] = {}
    """What this run dropped: for pages, sentences, mentions and statements, the count of each reason."""


class Commit(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    run: int
    command: Literal["run", "forget"] = "run"
    folder: Annotated[str, Meta(pattern=f"^snapshots/{FOLDER_NAME}$")]
    started_at: datetime
    committed_at: datetime | None = None
    recipe: Recipe = Recipe()
    forgotten: Forgotten = Forgotten()
    summary: Summary = Summary()
    files: dict[Table, tuple[File, ...]] = {}


class _Versioned(Struct):
    format_version: int


def encode(commit: Commit) -> bytes:
    return msgspec.json.format(msgspec.json.encode(commit)) + b"\n"


def decode(content: bytes, path: str) -> Commit:
    try:
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise SoieError(f"{path} has format version {version}, which needs a newer soie")
        return msgspec.json.decode(content, type=Commit)
    except msgspec.DecodeError as error:
        raise SoieError(f"{path} is damaged: {error}") from error
