"""A model folder: weights, a tokenizer, and a manifest that describes and checksums them."""

import hashlib
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from soie.detie.config import DetieConfig
from soie.records import SoieError
from soie.use.config import UseConfig

FORMAT_VERSION = 2
"""In version 1, an int8 DetIE has no input `floor`. The runtime gives a network only the inputs that it names."""
SHIPPED = Path(__file__).parent / "weights"
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
INT8_WEIGHTS = "model.onnx"
FLOAT_WEIGHTS = "model.safetensors"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    network: DetieConfig | UseConfig
    transformer: dict[str, Any]
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept that turn the log-odds of a raw score into those of a confidence."""
    threshold: float = 0.0
    appended: str = ""
    """Words that followed each training sentence. `soie evaluate` adds them too."""
    files: dict[str, str] = {}
    """The SHA-256 of each file."""

    @property
    def architecture(self) -> str:
        return str(self.network.__struct_config__.tag)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()[:16]


class _Versioned(msgspec.Struct):
    format_version: int


def default_model(has_subject: bool) -> str:
    """USE measures better by subject, and cannot work without one."""
    return "use" if has_subject else "detie"


def locate(model: str | PathLike[str]) -> Path:
    """The folder of a shipped model's name, or of a path."""
    names = sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))
    folder = SHIPPED / model if model in names else Path(model).expanduser()
    if not (folder / MANIFEST).is_file():
        raise SoieError(f"no model at '{model}': give {', '.join(names)} or a folder that holds a {MANIFEST}")
    return folder


def verify(model: str | PathLike[str]) -> Manifest:
    """The manifest of a model whose files are all whole."""
    folder = locate(model)
    content = (folder / MANIFEST).read_bytes()
    try:
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise SoieError(f"the model at {folder} has format version {version}, which needs a newer soie")
        manifest = msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise SoieError(f"{folder / MANIFEST} is damaged: {error}") from error
    for name, checksum in manifest.files.items():
        if not (folder / name).is_file():
            raise SoieError(f"the model's file {folder / name} is missing")
        if _checksum(folder / name) != checksum:
            raise SoieError(f"the model's file {folder / name} is damaged: its checksum differs from the manifest's")
    return manifest


def seal(folder: Path, manifest: Manifest, weights: str) -> None:
    """Write the manifest of a folder whose weights and tokenizer are in place."""
    files = {name: _checksum(folder / name) for name in (weights, TOKENIZER)}
    content = msgspec.json.encode(msgspec.structs.replace(manifest, files=files))
    (folder / MANIFEST).write_bytes(msgspec.json.format(content) + b"\n")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
